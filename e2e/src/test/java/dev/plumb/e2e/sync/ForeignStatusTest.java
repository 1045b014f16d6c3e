package dev.plumb.e2e.sync;

import static dev.plumb.e2e.Docs.configMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.e2e.AppProbe;
import dev.plumb.e2e.LabTest;
import dev.plumb.e2e.Scene;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An Application has no status subresource, so any manifest or hand edit can put there what its CRD lets through. */
@LabTest
class ForeignStatusTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "{sync: {status: Unheard}, health: {status: Unheard}}",
                "{resources: [{name: 1, health: well}, {kind: ConfigMap, name: a, status: Unheard}]}",
                "{resources: {first: {kind: ConfigMap, name: a}}}",
                "{resources: none, operationState: {syncResult: {resources: 3}}}",
                "{operationState: {syncResult: {resources: [{images: one}]}}}",
                "{history: [{id: first}, {id: 1, deployedAt: yesterday}, 2]}",
                "{history: none}",
                "{operationState: {phase: Unheard}}"
            })
    void aStatusThatCannotBeReadStopsNeitherItsApplicationNorACommand(String status, Scene scene) {
        AppProbe app = scene.deploy(configMap("a"), configMap("b"));

        app.edit("{status: " + status + "}");

        assertThat(scene.cli("app", "list").out()).contains(app.name());
        app.synced(scene.pushWithout(configMap("b")));
        scene.live("ConfigMap", "b").gone();
    }

    @Test
    void aSyncTakesOverNothingFromAnOperationWhosePhaseWasGarbled(Scene scene) {
        AppProbe app = scene.deploy(configMap("a"), configMap("b"));
        app.expect("status.operationState.operation.sync.prune", true);
        app.edit("{spec: {syncPolicy: null}, status: {operationState: {phase: Unheard}}}");
        String next = scene.pushWithout(configMap("b"));

        app.sync().expect("status.operationState.syncResult.revision", next).phase("Succeeded");

        assertThat(scene.live("ConfigMap", "b").exists()).isTrue();
    }
}
