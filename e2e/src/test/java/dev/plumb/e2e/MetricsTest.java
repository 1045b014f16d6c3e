package dev.plumb.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.metrics.Metrics;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

@LabTest
class MetricsTest {
    private static List<String> seriesOf(Scene scene) {
        try (InputStream text = URI.create(scene.engine().metricsUrl().replaceFirst("(/metrics)?$", "/metrics"))
                .toURL()
                .openStream()) {
            return new String(text.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> line.contains(",name=\"" + scene.name() + "\""))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void anApplicationHasSeriesUntilItIsDeleted(Scene scene) {
        AppProbe app = scene.deploy(Docs.configMap("a")).healthy();

        Wait.await().untilAsserted(() -> assertThat(seriesOf(scene))
                .anyMatch(line -> line.startsWith("argocd_app_info{")
                        && line.contains(
                                "project=\"default\",sync_status=\"Synced\",health_status=\"Healthy\",autosync_enabled=\"true\"")
                        && line.endsWith("dest_server=\"https://kubernetes.default.svc\",dest_namespace=\""
                                + scene.name() + "\",operation=\"\"} 1")));
        app.delete().gone();

        Wait.await().untilAsserted(() -> assertThat(seriesOf(scene)).isEmpty());
    }

    @Test
    void theAlertRulesNameOnlyMetricsThatExist() {
        String scrape = Metrics.scrape();
        List<String> named = Doc.readAll(Lab.home().resolve("manifests/monitoring/alerts.yaml"))
                .get(0)
                .get()
                .findValues("expr")
                .stream()
                .flatMap(expression -> Pattern.compile("\\b(argocd|plumb|workqueue)_\\w+")
                        .matcher(expression.asString())
                        .results())
                .map(match -> match.group().replaceFirst("_bucket$", ""))
                .toList();

        assertThat(named).isNotEmpty().allMatch(name -> scrape.contains("# TYPE " + name + " "));
    }
}
