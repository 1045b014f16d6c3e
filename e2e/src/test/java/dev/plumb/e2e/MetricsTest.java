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
        return series(scene, ",name=\"" + scene.name() + "\"");
    }

    private static List<String> series(Scene scene, String part) {
        try (InputStream text =
                URI.create(scene.engine().metricsUrl() + "/metrics").toURL().openStream()) {
            return new String(text.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> line.contains(part))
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
        Wait.await().untilAsserted(() -> assertThat(seriesOf(scene))
                .anyMatch(
                        line -> line.startsWith("argocd_app_sync_total{")
                                && line.endsWith(
                                        "dest_server=\"https://kubernetes.default.svc\",phase=\"Succeeded\",dry_run=\"false\"} 1"))
                .anyMatch(line -> line.startsWith("argocd_app_k8s_request_total{")
                        && line.endsWith(
                                "response_code=\"201\",verb=\"Patch\",resource_kind=\"configmaps\",resource_namespace=\""
                                        + scene.name() + "\",dry_run=\"false\"} 1")));

        app.delete().gone();

        Wait.await().untilAsserted(() -> assertThat(seriesOf(scene)).isEmpty());
    }

    @Test
    void aNewCommitIsTimedButAFirstSyncAndARepairAreNot(Scene scene) {
        scene.install(Docs.project(scene.name()));
        AppProbe app =
                scene.deploy(scene.application().set("spec.project", scene.name()), Scene.files(Docs.configMap("a")));
        scene.live("ConfigMap", "a").set("data.key", "by hand");
        scene.live("ConfigMap", "a").expect("data.key", "value");
        app.synced();
        app.synced(scene.push(Docs.configMap("a", "new")));

        String project = "{project=\"" + scene.name() + "\"";
        Wait.await().untilAsserted(() -> assertThat(series(scene, project))
                .contains(
                        "plumb_commit_to_live_seconds_count" + project + "} 1",
                        "plumb_commit_to_live_seconds_bucket" + project + ",le=\"300\"} 1"));
        assertThat(seriesOf(scene)).anyMatch(line -> line.startsWith("plumb_app_drift_total{") && line.endsWith("} 1"));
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
