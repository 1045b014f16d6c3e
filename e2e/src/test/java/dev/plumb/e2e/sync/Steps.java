package dev.plumb.e2e.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.json.Json;
import dev.plumb.api.model.ObjectName;
import dev.plumb.e2e.AppProbe;
import dev.plumb.e2e.Doc;
import dev.plumb.e2e.Docs;
import dev.plumb.e2e.Probe;
import dev.plumb.e2e.Scene;
import dev.plumb.e2e.Wait;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ObjectNode;

/** What the tests of the Application loop often do. */
final class Steps {
    /** Long enough for the controller, which answers in milliseconds, to have done what it must not. */
    static final Duration A_WHILE = Duration.ofMillis(1200);

    private Steps() {}

    /** Moves on the Pods that the image tag {@code never} keeps Pending. */
    static void finishPods(Scene scene, String status) {
        Wait.until("a pending Pod", () -> pending(scene), pods -> !pods.isEmpty())
                .forEach(pod -> scene.live("Pod", ObjectName.of(pod).name()).editStatus("status: " + status));
    }

    static void readyPods(Scene scene) {
        finishPods(scene, "{phase: Running, conditions: [{type: Ready, status: 'True'}]}");
    }

    private static List<ObjectNode> pending(Scene scene) {
        return scene.cluster().list("Pod", scene.name()).stream()
                .filter(pod -> Json.text(pod, "status", "phase").equals("Pending")
                        && Json.text(Doc.dig(pod, "spec.containers.0.image")).endsWith(":never"))
                .toList();
    }

    static void staysAbsent(Probe object) {
        Wait.stays(
                A_WHILE,
                () -> assertThat(object.exists()).as("%s exists", object).isFalse());
    }

    static void staysPresent(Probe object) {
        Wait.stays(A_WHILE, () -> assertThat(object.get().isMissingNode()
                        || object.get().path("metadata").has("deletionTimestamp"))
                .as("%s is deleted", object)
                .isFalse());
    }

    static void says(AppProbe app, String part) {
        app.await("the operation to say " + part, stored -> Json.text(stored, "status", "operationState", "message")
                .contains(part));
    }

    static String event(Scene scene, String reason) {
        return Wait.until(
                "the event " + reason,
                () -> scene.cluster().list("Event", scene.controlNamespace()).stream()
                        .filter(event ->
                                Json.text(event, "involvedObject", "name").equals(scene.name())
                                        && Json.text(event, "reason").equals(reason))
                        .map(event -> Json.text(event, "message"))
                        .collect(Collectors.joining("\n")),
                text -> !text.isEmpty());
    }

    static Doc withoutSelfHeal(Doc application) {
        return application.set("spec.syncPolicy.automated.selfHeal", false);
    }

    /** May create cluster-scoped objects, like any Application of the default project. */
    static Doc namespace(String name) {
        return Docs.resource("v1", "Namespace", name);
    }

    /** Stays Pending, and so Progressing, since nothing provides volumes. */
    static Doc claim(String name) {
        return Docs.resource("v1", "PersistentVolumeClaim", name)
                .with("spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}");
    }
}
