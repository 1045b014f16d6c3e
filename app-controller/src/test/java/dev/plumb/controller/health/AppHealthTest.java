package dev.plumb.controller.health;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.model.GroupKind;
import dev.plumb.api.model.Health;
import dev.plumb.api.model.HealthStatus;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.model.ResourceKey;
import dev.plumb.api.yaml.Yaml;
import dev.plumb.controller.customization.Installed;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class AppHealthTest {
    private static AppHealth.Member member(String word) {
        String[] parts = word.split(":");
        return switch (parts[0]) {
            case "absent" -> new AppHealth.Absent();
            case "unjudged" -> new AppHealth.Unjudged();
            default ->
                new AppHealth.Judged(
                        ResourceKey.of(
                                parts[0].equals("pod") ? new GroupKind("", "Pod") : GroupKind.APPLICATION,
                                new ObjectName("argocd", parts[0])),
                        new Health(parts.length == 1 ? null : HealthStatus.valueOf(parts[1]), "", null));
        };
    }

    @ParameterizedTest
    @CsvSource({
        "'', HEALTHY",
        "absent absent, MISSING",
        "absent unjudged, HEALTHY",
        "pod, HEALTHY",
        "pod:SUSPENDED pod:PROGRESSING absent, PROGRESSING",
        "pod:MISSING pod:HEALTHY, MISSING",
        "pod:UNKNOWN pod:DEGRADED, UNKNOWN",
        "self:DEGRADED absent, HEALTHY",
        "child:UNKNOWN child:MISSING, HEALTHY",
        "child:DEGRADED, DEGRADED"
    })
    void isTheWorstOfWhatCounts(String words, HealthStatus expected) {
        var members = Arrays.stream(words.split(" "))
                .filter(word -> !word.isEmpty())
                .map(AppHealthTest::member)
                .toList();

        assertThat(AppHealth.of(new ObjectName("argocd", "self"), members)).isEqualTo(expected);
        assertThat(AppHealth.failure(members)).isEmpty();
    }

    @Test
    void aBrokenCheckIsAComparisonError() {
        JsonNode old = Yaml.read("{apiVersion: apps/v1beta1, kind: Deployment, metadata: {name: web}}", "object");
        var member = new AppHealth.Judged(
                ResourceKey.of(old),
                HealthRules.of(Installed.withSettings()).judge(old).orElseThrow());

        assertThat(AppHealth.failure(List.of(member)).orElseThrow().message())
                .startsWith("error setting app health")
                .contains("apps/v1beta1");
    }
}
