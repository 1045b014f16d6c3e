package dev.plumb.e2e.webservice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.cluster.DeleteOptions;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.ObjectName;
import dev.plumb.controller.webservice.WebServiceController;
import dev.plumb.e2e.Doc;
import dev.plumb.e2e.Docs;
import dev.plumb.e2e.LabCluster;
import dev.plumb.e2e.LabTest;
import dev.plumb.e2e.Probe;
import dev.plumb.e2e.Scene;
import dev.plumb.e2e.Wait;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

@LabTest
class WebServiceTest {
    private static final String FINALIZER = "webservice.labhub.io/cleanup";
    private static final String READY = "status.conditions[type=Ready]";
    private static final String IMAGE = "spec.template.spec.containers.0.image";
    private static final String MANAGED_BY = "metadata.labels[app.kubernetes.io/managed-by]";
    private static final String[] KINDS = {"WebService", "ConfigMap", "Deployment", "Service"};
    private static final Doc WEB = Docs.webService("web", "web:1");

    @Test
    void oneFromGitTurnsHealthyAndThenAPassWritesNothing(Scene scene) {
        scene.deploy(WEB.set("spec.replicas", 3)).healthy();

        Probe service =
                scene.live("WebService", "web").expect("status.replicas", 3).expect("status.observedGeneration", 1);
        scene.live("ConfigMap", "web-desired").expect("data", Map.of("image", "web:1", "replicas", "3", "tier", "dev"));
        scene.live("Service", "web").expect("spec.ports.0.port", 80);
        for (Probe child : children(scene)) {
            child.expect("metadata.ownerReferences[controller=true].uid", service.text("metadata.uid"))
                    .expect(MANAGED_BY, "webservice-controller");
        }
        Map<String, String> before = scene.versions(KINDS);
        JsonNode report = reconcile(scene);
        assertThat(Doc.dig(report, "items[name=web].action").asString()).isEqualTo("noop");
        assertThat(report.path("converged").asBoolean()).isTrue();
        assertThat(scene.versions(KINDS)).isEqualTo(before);
    }

    @Test
    void handEditsAndDeletionsOfChildrenAreRepaired(Scene scene) {
        scene.apply(WEB).expect(READY + ".status", "True");
        Probe settings = scene.live("ConfigMap", "web-desired");
        Probe service = scene.live("Service", "web");

        settings.edit("{metadata: {labels: null}, data: {image: other, stray: x}}");
        service.edit("spec: {type: NodePort, selector: {stray: x}, ports: [{port: 81}]}");
        scene.live("Deployment", "web").delete();

        settings.expect("data.image", "web:1").expect("data.stray", null).expect(MANAGED_BY, "webservice-controller");
        service.expect("spec.ports.0.port", 80)
                .expect("spec.selector.stray", null)
                .expect("spec.type", "ClusterIP");
        scene.live("Deployment", "web").expect(IMAGE, "web:1");
    }

    @Test
    void anImageThatCannotStartIsWaitingAndNotFailing(Scene scene) {
        Probe service = scene.apply(WEB).expect(READY + ".status", "True");

        service.set("spec.image", "web:never");

        service.expect("status.observedGeneration", 2);
        assertThat(service.text(READY + ".status")).isEqualTo("False");
        JsonNode item = reconcile(scene).path("items").path(0);
        assertThat(item.path("action").asString()).isEqualTo("requeue");
        assertThat(item.path("after_seconds").asInt()).isPositive();
        assertThat(item.path("is_error").toString()).isEqualTo("false");

        service.set("spec.replicas", 0);
        service.expect(READY + ".status", "True").expect("status.replicas", 0);
    }

    @Test
    void anObjectThatItDoesNotOwnIsNeitherChangedNorRemoved(Scene scene) {
        Probe foreign = scene.apply(Docs.configMap("web-desired").set(MANAGED_BY, "webservice-controller"));
        String version = foreign.version();

        Probe service = scene.apply(WEB).expect(READY + ".reason", "NameTaken");
        assertThat(service.text(READY + ".message")).contains("ConfigMap/web-desired");
        service.delete().gone();

        assertThat(foreign.version()).isEqualTo(version);
    }

    @Test
    void theFinalizerRemovesTheChildrenRecordsThemAndLeavesOtherFinalizers(Scene scene) {
        Probe service = scene.apply(WEB.finalizers("example.com/hold"))
                .hasFinalizer(FINALIZER)
                .expect(READY + ".status", "True");

        service.delete().expect("metadata.finalizers", List.of("example.com/hold"));

        assertThat(children(scene)).noneMatch(Probe::exists);
        Wait.await().untilAsserted(() -> assertThat(scene.cluster().list("Event", scene.name()))
                .extracting(event -> Json.text(event, "message"))
                .contains("removed ConfigMap/web-desired, Deployment/web, Service/web"));
    }

    @Test
    void anOrphaningDeletionKeepsTheChildren(Scene scene) {
        Probe service = scene.apply(WEB).expect(READY + ".status", "True");

        scene.kube()
                .delete(
                        ApiType.WEB_SERVICE,
                        new ObjectName(scene.name(), "web"),
                        new DeleteOptions("", "", DeleteOptions.Propagation.ORPHAN));

        service.gone();
        assertThat(children(scene)).allMatch(Probe::exists);
    }

    @Test
    void creatingAndDeletingAtOnceLeavesNothing(Scene scene) {
        IntStream.range(0, 15).forEach(i -> scene.apply(WEB.named("brief" + i)).delete());

        Wait.until("nothing to be left", () -> scene.versions(KINDS), Map::isEmpty);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            spec: {image: null}     | spec.image
            spec: {image: ""}       | spec.image
            spec: {replicas: -1}    | spec.replicas
            spec: {port: 70000}     | spec.port
            metadata: {name: a.b}   | metadata.name
            """)
    void theSchemaRefusesWhatCouldNotRun(String change, String field, Scene scene) {
        assertThatThrownBy(() -> scene.apply(WEB.with(change))).hasMessageContaining(field);
    }

    @Test
    void theCommandNeedsNoControllerAndTheControllerWaitsForItsCrd(Scene shared) {
        LabCluster cluster = shared.ownCluster();
        Scene scene = shared.isolated(cluster);
        assertThat(scene.cli("webservice", "reconcile").exited(2).err()).contains("no WebService CRD");

        WebServiceController controller =
                scene.closeLater(WebServiceController.start(cluster.kube(), scene.controlNamespace()));
        cluster.withCrds();
        scene.apply(WEB.named("early").in("default")).hasFinalizer(FINALIZER);
        controller.close();

        Probe service = scene.apply(WEB);
        Map<String, String> before = scene.versions(KINDS);
        assertThat(actions(reconcile(scene, "--dry-run"))).containsExactly("create");
        assertThat(scene.versions(KINDS)).isEqualTo(before);
        assertThat(actions(reconcile(scene))).containsExactly("create");
        assertThat(actions(reconcile(scene))).containsExactly("requeue");

        service.set("spec.image", "web:2");
        JsonNode planned = reconcile(scene, "--dry-run");
        assertThat(actions(planned)).containsExactly("update");
        assertThat(Doc.dig(planned, "items.0.actual.image").asString()).isEqualTo("web:1");
        assertThat(Doc.dig(planned, "items.0.desired.image").asString()).isEqualTo("web:2");
        assertThat(planned.path("converged").asBoolean()).isFalse();
        assertThat(scene.live("Deployment", "web").text(IMAGE)).isEqualTo("web:1");

        // This cluster has no garbage collector, so the children outlive an owner that goes without its finalizer.
        service.set("metadata.finalizers", null);
        service.delete().gone();
        String successor = scene.apply(WEB).text("metadata.uid");
        assertThat(actions(reconcile(scene))).containsExactly("create");
        assertThat(children(scene))
                .extracting(child -> child.text("metadata.ownerReferences.0.uid"))
                .containsOnly(successor);
    }

    private static JsonNode reconcile(Scene scene, String... flags) {
        return scene.cli(Stream.concat(
                                Stream.of("webservice", "reconcile", "-n", scene.name(), "-o", "json"),
                                Stream.of(flags))
                        .toArray())
                .succeeded()
                .json();
    }

    private static List<String> actions(JsonNode report) {
        return report.path("items")
                .valueStream()
                .map(item -> Json.text(item, "action"))
                .toList();
    }

    private static List<Probe> children(Scene scene) {
        return List.of(
                scene.live("ConfigMap", "web-desired"), scene.live("Deployment", "web"), scene.live("Service", "web"));
    }
}
