package dev.plumb.e2e.sync;

import static dev.plumb.e2e.Docs.deployment;
import static dev.plumb.e2e.Docs.service;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.cluster.DeleteOptions;
import dev.plumb.api.cluster.KubeApi;
import dev.plumb.api.cluster.KubeException;
import dev.plumb.api.model.ObjectName;
import dev.plumb.controller.apply.Writer;
import dev.plumb.controller.diff.ExactMatch;
import dev.plumb.e2e.Doc;
import dev.plumb.e2e.LabCluster;
import dev.plumb.e2e.LabTest;
import dev.plumb.e2e.Scene;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

/** The first tier of the diff may say "in sync" only where a dry run would change nothing. */
@LabTest
class FirstTierPropertyTest {
    private static final String MAIN = "spec.template.spec.containers.0";
    private static final int ROUNDS = 160;

    private final Random random = new Random(20_300_131);

    @Test
    void neverSaysInSyncWhereTheApiServerWouldChangeSomething(Scene scene) {
        KubeApi kube = scene.kube();
        int matches = 0;
        for (int round = 0; round < ROUNDS; round++) {
            boolean service = round % 2 == 0;
            ApiType type = service ? ApiType.SERVICE : ApiType.DEPLOYMENT;
            Doc base = (service
                            ? service("it").set("spec.clusterIP", "None")
                            : deployment("it").set("spec.paused", true).set("spec.replicas", 0))
                    .in(scene.name());
            Doc applied = vary(vary(vary(base)));
            try {
                kube.apply(type, applied.get(), Writer.AS_PLUMB);
                meddle(kube, type, base);
                ObjectNode desired = (random.nextInt(3) == 0 ? vary(applied) : applied).get();
                matches += check(kube, type, desired, round) ? 1 : 0;
            } catch (KubeException invalid) {
                assertThat(invalid.status()).as(invalid.getMessage()).isIn(409, 422);
                kube.delete(type, ObjectName.of(base.get()), DeleteOptions.ofUid(""));
            }
        }
        assertThat(matches).as("rounds that the first tier decided").isBetween(ROUNDS / 8, ROUNDS * 7 / 8);
    }

    private static boolean check(KubeApi kube, ApiType type, ObjectNode desired, int round) {
        ObjectNode live = kube.get(type, ObjectName.of(desired)).orElseThrow();
        if (!ExactMatch.holds(desired, live)) {
            return false;
        }
        ObjectNode predicted = kube.apply(type, desired, Writer.AS_PLUMB.asDryRun());
        for (String part : List.of("spec", "metadata.labels", "metadata.finalizers")) {
            assertThat(Doc.dig(predicted, part))
                    .as("%s in round %d for %s", part, round, desired)
                    .isEqualTo(Doc.dig(live, part));
        }
        return true;
    }

    private void meddle(KubeApi kube, ApiType type, Doc base) {
        ObjectNode change = vary(base).get();
        switch (random.nextInt(5)) {
            case 0 -> kube.apply(type, change, LabCluster.SOMEONE);
            case 1 -> kube.patch(type, ObjectName.of(change), KubeApi.PatchType.MERGE, change, LabCluster.SOMEONE);
            case 2 -> kube.patch(type, ObjectName.of(change), KubeApi.PatchType.STRATEGIC, change, LabCluster.SOMEONE);
            default -> {}
        }
    }

    private Doc vary(Doc object) {
        if (random.nextInt(5) == 0) {
            return object.set(
                    "metadata.labels",
                    some("a", "b", "c").stream().collect(Collectors.toMap(key -> key, key -> one("1", "2"))));
        } else if (object.kind().equals("Service")) {
            return random.nextBoolean()
                    ? object.set(
                            "spec.selector",
                            some("app", "tier").stream().collect(Collectors.toMap(key -> key, key -> "x")))
                    : object.set(
                            "spec.ports",
                            some("53", "80", "443").stream().map(this::port).toList());
        }
        return switch (random.nextInt(6)) {
            case 0 ->
                object.set(
                        MAIN + ".env",
                        some("A", "B", "C").stream()
                                .map(name -> Map.of("name", name, "value", one("", "1", "2")))
                                .toList());
            case 1 -> object.set(MAIN + ".args", some("-a", "-b", "-c"));
            case 2 ->
                object.set(
                        MAIN + ".resources",
                        random.nextBoolean() ? Map.of() : Map.of("requests", Map.of("cpu", one("500m", "0.5", "1"))));
            case 3 ->
                object.set(
                        "spec.template.spec.nodeSelector",
                        some("zone", "disk").stream().collect(Collectors.toMap(key -> key, key -> "x")));
            case 4 ->
                object.set(
                        "spec.template.spec.tolerations",
                        some("a", "b").stream()
                                .map(key -> Map.of("key", key, "operator", "Exists"))
                                .toList());
            default ->
                object.set(MAIN + ".imagePullPolicy", random.nextBoolean() ? null : one("Always", "IfNotPresent"));
        };
    }

    private Map<String, Object> port(String number) {
        Map<String, Object> port = new HashMap<>(Map.of("name", "p" + number, "port", Integer.parseInt(number)));
        if (random.nextInt(3) == 0) {
            port.put("protocol", one("TCP", "UDP"));
        }
        return port;
    }

    private String one(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private List<String> some(String... choices) {
        List<String> shuffled = new ArrayList<>(List.of(choices));
        Collections.shuffle(shuffled, random);
        return shuffled.subList(0, random.nextInt(choices.length + 1));
    }
}
