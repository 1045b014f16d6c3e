package dev.plumb.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.json.Json;
import dev.plumb.api.metrics.Metrics;
import dev.plumb.sandbox.process.Child;
import dev.plumb.sandbox.process.Ports;
import dev.plumb.sandbox.program.Program;
import dev.plumb.sandbox.program.Programs;
import dev.plumb.sandbox.receiver.Receiver;
import dev.plumb.sandbox.receiver.Receiver.Reply;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** A real Prometheus scrapes Plumb, and evaluates the rules of manifests/monitoring as they are. */
@LabTest
class AlertRulesTest {
    private static final JsonNode RULE_FILE = Doc.readAll(Lab.home().resolve("manifests/monitoring/alerts.yaml"))
            .get(0)
            .get()
            .path("spec");
    private static final Pattern METRIC = Pattern.compile("\\b((?:argocd|plumb|workqueue)_\\w+)");
    private static final Pattern LABEL = Pattern.compile("(\\w+)[=!]~?\"");
    private static final Pattern LABEL_LIST = Pattern.compile("\\b(?:by|on) \\(([^)]+)\\)");
    private static final Pattern SUMMARY_LABEL = Pattern.compile("\\$labels\\.(\\w+)");

    private final String address = Ports.LOOPBACK + ":" + Ports.free();

    @Test
    void theRulesNameWhatPlumbServesAndNoticeTrouble(Scene shared) {
        Scene scene = shared.isolated();
        Receiver receiver = scene.closeLater(new Receiver());
        receiver.answer(request -> Reply.status(503));
        scene.settings("argocd-notifications-cm", Map.of("service.webhook." + scene.name(), "url: " + receiver.url()));
        scene.engine().start();
        startPrometheus(scene);

        AppProbe app = scene.deploy(
                scene.application()
                        .annotate("notifications.argoproj.io/subscribe.on-sync-succeeded." + scene.name(), ""),
                Scene.files(Docs.configMap("a")));
        scene.live("ConfigMap", "a").set("data.key", "by hand");
        scene.live("ConfigMap", "a").expect("data.key", "value");
        app.set("spec.syncPolicy", null);
        scene.push(Docs.configMap("Not a name"));
        scene.create(scene.application("absent").named(scene.name() + "-absent"));
        scene.closeLater(Metrics.QUEUE_DEPTH.report(sink -> sink.put(500, scene.name())));

        Wait.await().untilAsserted(() -> {
            app.sync().phase("Failed");
            assertThat(alertState("PlumbSyncsFailing", "name", scene.name())).isEqualTo("firing");
        });
        // These wait for minutes before they fire.
        Wait.await().untilAsserted(() -> assertThat(List.of(
                        alertState("PlumbApplicationError", "name", scene.name() + "-absent"),
                        alertState("PlumbFallingBehind", "name", scene.name()),
                        alertState("PlumbNotificationsFailing", "service", scene.name())))
                .containsOnly("pending"));

        assertThat(get("rules").at("/groups/0/rules"))
                .hasSameSizeAs(RULE_FILE.at("/groups/0/rules"))
                .allSatisfy(rule -> assertThat(Json.text(rule, "health")).isEqualTo("ok"));
        // A scrape that outlasts its one-second interval fails, and hides every series until the next one succeeds.
        Wait.await().untilAsserted(() -> {
            String scrapeError = get("targets").at("/activeTargets/0/lastError").asString();
            assertThat(scrapeError).isEmpty();
            RULE_FILE.at("/groups/0/rules").forEach(this::assertNamesOnlyWhatIsServed);
        });
    }

    private void assertNamesOnlyWhatIsServed(JsonNode rule) {
        String expression = Json.text(rule, "expr");
        List<String> labels = Stream.of(
                        matches(LABEL, expression),
                        matches(LABEL_LIST, expression).flatMap(list -> Stream.of(list.split(", "))),
                        matches(SUMMARY_LABEL, Json.text(rule, "annotations", "summary")))
                .flatMap(names -> names)
                .toList();
        assertThat(matches(METRIC, expression)).as(expression).isNotEmpty().allSatisfy(metric -> {
            List<String> served = query(metric).findValues("metric").stream()
                    .flatMap(series -> series.propertyNames().stream())
                    .toList();
            assertThat(served).as("the labels of " + metric).isNotEmpty().containsAll(labels);
        });
    }

    private static Stream<String> matches(Pattern pattern, String text) {
        return pattern.matcher(text).results().map(match -> match.group(1));
    }

    /** The job is named as after {@code plumb switch}, which leaves Argo CD's scrape targets in place. */
    private void startPrometheus(Scene scene) {
        scene.file("rules.yaml", Doc.of(RULE_FILE));
        scene.file(
                "prometheus.yml", """
                global: {scrape_interval: 1s, evaluation_interval: 1s}
                rule_files: [rules.yaml]
                scrape_configs:
                  - job_name: argocd-metrics
                    static_configs: [{targets: ["%s:%d"]}]
                """.formatted(Ports.LOOPBACK, scene.engine().metricsPort()));
        List<String> command = List.of(
                Programs.find(Program.PROMETHEUS).toString(),
                "--config.file=prometheus.yml",
                "--storage.tsdb.path=data",
                "--web.listen-address=" + address);
        scene.closeLater(Child.start("prometheus", scene.folder(), command, Map.of()))
                .awaitReady(() -> !get("rules").path("groups").isEmpty(), Wait.LIMIT);
    }

    private String alertState(String alert, String label, String value) {
        return query("ALERTS{alertname='%s', %s='%s'}".formatted(alert, label, value))
                .at("/0/metric/alertstate")
                .asString("inactive");
    }

    private JsonNode query(String expression) {
        return get("query?query=" + URLEncoder.encode(expression, UTF_8)).path("result");
    }

    /** The data of a reply, or a missing node while Prometheus does not answer. */
    private JsonNode get(String path) {
        try (InputStream reply = URI.create("http://" + address + "/api/v1/" + path)
                .toURL()
                .openConnection(Proxy.NO_PROXY)
                .getInputStream()) {
            return Json.parse(new String(reply.readAllBytes(), UTF_8)).path("data");
        } catch (IOException e) {
            return MissingNode.getInstance();
        }
    }
}
