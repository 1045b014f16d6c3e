package dev.plumb.sandbox.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.plumb.api.json.Json;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ControlPlaneTest {
    private static final String DEPLOYMENT = """
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: web}
            spec:
              selector: {matchLabels: {app: web}}
              template:
                metadata: {labels: {app: web}}
                spec: {containers: [{name: main, image: "web:1"}]}
            """;
    private static final String JOB = """
            apiVersion: batch/v1
            kind: Job
            metadata: {name: %s}
            spec:
              backoffLimit: 0
              template:
                spec: {restartPolicy: Never, containers: [{name: main, image: "task:%1$s"}]}
            """;

    @Test
    void rollsWorkloadsOutAndLeavesNoProcess(@TempDir Path folder) {
        try (ControlPlane plane = ClusterKind.chosen().start(folder, started -> {});
                KubernetesClient client = new KubernetesClientBuilder()
                        .withConfig(Config.fromKubeconfig(plane.kubeconfig().toFile()))
                        .build()) {
            Stream.of(DEPLOYMENT, JOB.formatted("good"), JOB.formatted("fail"))
                    .forEach(
                            text -> client.resource(text).inNamespace("default").create());

            await().atMost(Duration.ofSeconds(60)).untilAsserted(() -> {
                assertThat(status(client, "apps/v1", "deployments/web", "availableReplicas"))
                        .isEqualTo(1);
                assertThat(status(client, "batch/v1", "jobs/good", "succeeded")).isEqualTo(1);
                assertThat(status(client, "batch/v1", "jobs/fail", "failed")).isEqualTo(1);
            });
            assertThat(programsIn(folder).isEmpty()).isEqualTo(ClusterKind.chosen() == ClusterKind.K3S);
        }
        await().untilAsserted(() -> assertThat(programsIn(folder)).isEmpty());
    }

    @ParameterizedTest(name = "setting {0}, programs {1}, Docker {2}: {3}")
    @CsvSource({
        "'', true, true, LOCAL",
        "'', false, true, K3S",
        "'', false, false, LOCAL",
        "k3s, true, false, K3S",
        "local, false, true, LOCAL"
    })
    void k3sIsChosenByNameOrWhereOnlyDockerIsAtHand(
            String setting, boolean programs, boolean docker, ClusterKind expected) {
        assertThat(ClusterKind.choose(setting, () -> programs, () -> docker)).isEqualTo(expected);
    }

    private static long status(KubernetesClient client, String apiVersion, String object, String field) {
        return Json.number(
                Json.parse(client.raw("/apis/" + apiVersion + "/namespaces/default/" + object)), "status", field);
    }

    private static List<ProcessHandle> programsIn(Path folder) {
        return ProcessHandle.allProcesses()
                .filter(process -> process.info().commandLine().orElse("").contains(folder.toString()))
                .toList();
    }
}
