package dev.plumb.e2e.appset;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.model.Names;
import dev.plumb.api.model.ObjectMeta;
import dev.plumb.e2e.Docs;
import dev.plumb.e2e.LabTest;
import dev.plumb.e2e.Probe;
import dev.plumb.e2e.Scene;
import dev.plumb.e2e.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@LabTest
class RollingSyncTest {
    private Scene scene;
    private SetFixture sets;

    @BeforeEach
    void enter(Scene shared) {
        scene = shared.isolated();
        scene.settings("argocd-cmd-params-cm", Map.of("applicationsetcontroller.enable.progressive.syncs", "true"));
        scene.engine().start();
        sets = new SetFixture(scene);
    }

    @Test
    void prodWaitsForDevAtTheNewCommitAlthoughItHearsFirstAndTheEngineRestarts() {
        String first = release("web:1");
        scene.install(sets.rolling("dev", "prod"));
        sets.rolledOut(first);
        assertThat(sets.app("prod").text("status.operationState.operation.initiatedBy.username"))
                .isEqualTo("applicationset-controller");

        String stuck = release("web:never");
        sets.app("prod").refresh();
        sets.condition("RolloutProgressing", "-dev: it is Synced, but Progressing");
        scene.engine().close();
        scene.engine().start();
        sets.refresh();
        assertThat(scene.cli("appset", "rollout", scene.name(), "--timeout", "1s")
                        .exited(1)
                        .out())
                .containsPattern("2 +prod +\\S+ +Waiting +" + stuck.substring(0, 7) + " +" + first.substring(0, 7)
                        + " +OutOfSync .*it waits for step 1")
                .contains("Step 1 of 2 waits for " + scene.name() + "-dev");
        assertThat(scene.live("ConfigMap", "prod").text("data.key")).isEqualTo("web:1");

        String mended = release("web:2");
        sets.app("dev").refresh();
        scene.cli("appset", "rollout", scene.name(), "--watch", "--timeout", "40s")
                .succeeded();
        sets.rolledOut(mended);
        assertThat(scene.live("ConfigMap", "prod").text("data.key")).isEqualTo("web:2");
        assertThat(sets.app("prod").get("status.history").findValuesAsString("revision"))
                .containsExactly(first, mended);
    }

    @Test
    void aChangeOfTheTemplateIsStagedLikeACommit() {
        scene.repo()
                .commit(Map.of(
                        "next/dev/a.yaml",
                        Docs.deployment("dev", "web:never"),
                        "next/prod/a.yaml",
                        Docs.configMap("prod", "next")));
        String first = release("web:1");
        scene.install(sets.rolling("dev", "prod"));
        sets.rolledOut(first);

        scene.install(sets.rolling("dev", "prod").set("spec.template.spec.source.path", "next/{{env}}"));
        sets.condition("RolloutProgressing", "-dev: it is Synced, but Progressing");
        sets.app("prod").syncStatus("OutOfSync");
        sets.refresh();

        assertThat(sets.app("prod").get("operation").isMissingNode()).isTrue();
        assertThat(scene.live("ConfigMap", "prod").text("data.key")).isEqualTo("web:1");
    }

    @Test
    void aRollbackStopsTheRolloutAtItsStepUntilTheContentChanges() {
        String first = release("web:1");
        scene.install(sets.rolling("dev", "prod")
                .set("spec.template.metadata.annotations", Map.of("plumb.dev/rollback-after", "1s")));
        sets.rolledOut(first);

        release("web:never");
        sets.app("dev").refresh();
        sets.condition("RolloutProgressing", "was restored");
        scene.live("Deployment", "dev").expect("spec.template.spec.containers.0.image", "web:1");
        assertThat(scene.live("ConfigMap", "prod").text("data.key")).isEqualTo("web:1");

        // A good release may need more than a second too.
        scene.install(sets.rolling("dev", "prod")
                .set("spec.template.metadata.annotations", Map.of("plumb.dev/rollback-after", "1h")));
        sets.app("dev").expect("metadata.annotations[plumb.dev/rollback-after]", "1h");
        String mended = scene.repo()
                .commit(Map.of("dev/a.yaml", Docs.deployment("dev", "web:1").label("fix", "yes")));
        sets.app("dev").refresh();
        sets.rolledOut(mended);
    }

    @Test
    void aFailedHookHoldsTheRolloutThroughASyncByHandThatFailsToo() {
        sets.commitConfigMaps("dev", "prod");
        scene.repo().commit("dev/smoke.yaml", Docs.job("smoke", "smoke:fail").argo("hook", "PostSync"));
        scene.install(sets.rolling("dev", "prod").set("spec.template.spec.syncPolicy.retry.limit", 0));
        sets.condition("RolloutProgressing", "its sync ended as Failed");

        sets.app("dev").sync();

        // The set tries once more by itself, and then holds again.
        sets.app("dev")
                .expect("status.operationState.operation.initiatedBy.username", "applicationset-controller")
                .phase("Failed");
        sets.condition("RolloutProgressing", "its sync ended as Failed");
        assertThat(scene.live("ConfigMap", "prod").exists()).isFalse();
    }

    @Test
    void aSyncByHandToAnOlderRevisionIsNotUndoneAndDeletionGoesBackwards() {
        sets.commitConfigMaps("dev", "prod");
        String first = scene.repo().head();
        scene.install(sets.rolling("dev", "prod").set("spec.strategy.deletionOrder", "Reverse"));
        sets.rolledOut(first);
        String second = scene.repo().commit("prod/a.yaml", Docs.configMap("prod", "second"));
        sets.refresh();
        sets.rolledOut(second);

        sets.app("prod").sync("revision: " + first);
        Probe prod = scene.live("ConfigMap", "prod").expect("data.key", "value");
        sets.app("prod").phase("Succeeded");
        sets.refresh();
        Wait.stays(
                Duration.ofMillis(500), () -> assertThat(prod.text("data.key")).isEqualTo("value"));

        prod.set("metadata.finalizers", List.of("example.com/hold"));
        sets.set().hasFinalizer(Names.RESOURCES_FINALIZER).delete();
        prod.await("its deletion", object -> ObjectMeta.of(object).isBeingDeleted());
        assertThat(ObjectMeta.of(sets.app("dev").get()).isBeingDeleted()).isFalse();
        prod.set("metadata.finalizers", null);
        sets.set().gone();
        assertThat(sets.generated()).isEmpty();
    }

    private String release(String image) {
        return scene.repo()
                .commit(Map.of(
                        "dev/a.yaml", Docs.deployment("dev", image), "prod/a.yaml", Docs.configMap("prod", image)));
    }
}
