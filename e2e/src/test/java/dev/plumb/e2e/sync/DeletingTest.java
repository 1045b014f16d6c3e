package dev.plumb.e2e.sync;

import static dev.plumb.e2e.Docs.configMap;
import static dev.plumb.e2e.Docs.crd;
import static dev.plumb.e2e.Docs.deployment;
import static dev.plumb.e2e.Docs.job;
import static dev.plumb.e2e.Docs.project;
import static dev.plumb.e2e.Docs.service;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.model.Names;
import dev.plumb.e2e.AppProbe;
import dev.plumb.e2e.Doc;
import dev.plumb.e2e.LabTest;
import dev.plumb.e2e.Probe;
import dev.plumb.e2e.Scene;
import dev.plumb.e2e.Wait;
import dev.plumb.sandbox.git.GitFile;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

@LabTest
class DeletingTest {
    private static final Doc KEPT = configMap("kept");

    private static Doc cascading(Doc application) {
        return application.finalizers(Names.RESOURCES_FINALIZER);
    }

    @Test
    void aWholeKindThatLeftGitIsPrunedButNoCopyOwnedObjectOrCrd(Scene scene) {
        Doc definition = crd(scene.name() + ".example.com", "Lamp");
        AppProbe app = scene.deploy(KEPT, service("web"), configMap("owned"), definition);
        scene.apply(configMap("copy").argo("tracking-id", scene.name() + ":/ConfigMap:" + scene.name() + "/kept"));
        scene.live("ConfigMap", "owned")
                .set(
                        "metadata.ownerReferences",
                        List.of(Map.of(
                                "apiVersion",
                                "v1",
                                "kind",
                                "ConfigMap",
                                "name",
                                "kept",
                                "uid",
                                scene.live("ConfigMap", "kept").text("metadata.uid"))));

        app.synced(scene.pushWithout(service("web"), configMap("owned"), definition));

        scene.live("Service", "web").gone();
        assertThat(scene.versions("ConfigMap")).containsKeys("ConfigMap/copy", "ConfigMap/owned");
        assertThat(scene.live("CustomResourceDefinition.apiextensions.k8s.io", definition.name())
                        .get("metadata")
                        .has("uid"))
                .isTrue();
    }

    @Test
    void anErrorOrAnEmptyRenderPrunesNothingUntilEmptinessIsAllowed(Scene scene) {
        AppProbe app = scene.deploy(Map.of("a.yaml", KEPT, "README.md", "notes"));
        scene.push(Map.of("a.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n data: [\n"));
        assertThat(app.condition("ComparisonError")).contains("a.yaml:5");
        app.syncStatus("Unknown").healthy().expect("status.resources.0.requiresPruning", null);
        scene.repo().goDown();
        scene.repo().delete("a.yaml");
        assertThat(app.refresh().condition("ComparisonError")).contains("503");
        scene.repo().recover();
        assertThat(app.condition("SyncError")).contains("allowEmpty");
        assertThat(scene.live("ConfigMap", "kept").exists()).isTrue();

        scene.create(scene.application().set("spec.syncPolicy.automated.allowEmpty", true));

        scene.live("ConfigMap", "kept").gone();
    }

    @Test
    void pruneFalseStartsNoSyncAndIgnoreExtraneousStaysSynced(Scene scene) {
        Doc spared =
                configMap("spared").argo("sync-options", "Prune=false").argo("compare-options", "IgnoreExtraneous");
        AppProbe app = scene.deploy(KEPT, spared);

        scene.pushWithout(spared);

        app.expect("status.resources[name=spared].requiresPruning", true)
                .syncStatus("Synced")
                .sync("prune: true")
                .synced();
        app.expect("status.operationState.syncResult.resources[name=spared].status", "PruneSkipped");
    }

    @Test
    void pruneConfirmWaitsForAnApprovalThatIsNotOlderThanTheOperation(Scene scene) {
        Doc guarded = configMap("guarded").argo("sync-options", "Prune=confirm");
        AppProbe app = scene.deploy(
                scene.application().argo("deletion-approved", "2020-01-01T00:00:00Z"), Scene.files(KEPT, guarded));
        scene.pushWithout(guarded);
        Steps.says(app, "waiting for pruning confirmation");

        scene.cli("app", "confirm-deletion", scene.name()).succeeded();

        scene.live("ConfigMap", "guarded").gone();
    }

    @Test
    void theOrphanPolicyLeavesDependants(Scene scene) {
        scene.deploy(
                        scene.application().syncOptions("PrunePropagationPolicy=orphan"),
                        Scene.files(KEPT, deployment("web")))
                .healthy();

        scene.pushWithout(deployment("web"));

        scene.live("Deployment", "web").gone();
        assertThat(scene.versions("ReplicaSet.apps")).hasSize(1);
    }

    @Test
    void aNamespaceThatAnotherApplicationUsesIsNeitherPrunedNorCascaded(Scene scene) {
        Doc shared = Steps.namespace(scene.name() + "-shared");
        AppProbe app = scene.deploy(
                cascading(scene.application("one")),
                Map.of("one/a.yaml", KEPT, "one/ns.yaml", shared, "two/b.yaml", configMap("b")));
        scene.create(scene.application("two")
                        .named(scene.name() + "-two")
                        .set("spec.destination.namespace", shared.name()))
                .synced();

        scene.push(Map.of("one/ns.yaml", GitFile.DELETED));
        app.sync("prune: true").phase("Succeeded");
        assertThat(app.text("status.operationState.syncResult.resources[kind=Namespace].message"))
                .contains("still uses it");
        app.delete().gone();

        scene.live("Namespace", shared.name()).expect("status.phase", "Active");
    }

    @Test
    void theCascadeGoesFromTheHighestWaveAndSparesWhatAsksToStay(Scene scene) {
        AppProbe app = scene.deploy(
                cascading(scene.application()),
                Scene.files(
                        configMap("first").argo("sync-wave", "1"),
                        configMap("second"),
                        configMap("data").argo("sync-options", "Delete=false"),
                        configMap("chart").annotate("helm.sh/resource-policy", "keep")));
        Probe first = scene.live("ConfigMap", "first");
        first.set("metadata.finalizers", List.of("example.com/hold"));

        app.hasFinalizer(Names.RESOURCES_FINALIZER).delete();

        first.await("its deletion", object -> object.path("metadata").has("deletionTimestamp"));
        Steps.staysPresent(scene.live("ConfigMap", "second"));
        first.set("metadata.finalizers", null);
        app.gone();
        assertThat(scene.versions("ConfigMap"))
                .containsKeys("ConfigMap/data", "ConfigMap/chart")
                .doesNotContainKey("ConfigMap/second");
    }

    @Test
    void deletionHooksRunAroundTheCascade(Scene scene) {
        AppProbe app = scene.deploy(
                scene.application().finalizers(Names.RESOURCES_FINALIZER + "/background"),
                Scene.files(
                        KEPT,
                        job("backup", "task:never")
                                .argo("hook", "PreDelete")
                                .argo("hook-delete-policy", "HookSucceeded"),
                        configMap("farewell").argo("hook", "PostDelete")));

        app.hasFinalizer("pre-delete-finalizer.argocd.argoproj.io").delete();

        scene.live("Job", "backup").appears();
        Steps.staysPresent(scene.live("ConfigMap", "kept"));
        Steps.finishPods(scene, "{phase: Succeeded}");
        app.gone();
        assertThat(scene.versions("ConfigMap", "Job"))
                .containsKey("ConfigMap/farewell")
                .doesNotContainKeys("ConfigMap/kept", "Job/backup");
    }

    @Test
    void deletionEndsASyncThatWaitsForHealth(Scene scene) {
        scene.repo()
                .commit(Scene.files(
                        deployment("db", "db:never"), configMap("late").argo("sync-wave", "1")));
        AppProbe app = scene.create(cascading(scene.application()));
        Steps.says(app, "waiting for healthy state");

        app.hasFinalizer(Names.RESOURCES_FINALIZER).delete().gone();

        assertThat(scene.live("Deployment", "db").exists()).isFalse();
    }

    @Test
    void anAppOfAppsDeletesItsChildrenBeforeTheirProject(Scene scene) {
        Doc child = cascading(scene.application("child"))
                .named(scene.name() + "-child")
                .set("spec.project", scene.name());
        AppProbe root = scene.deploy(
                cascading(scene.application("root")).set("spec.destination.namespace", scene.controlNamespace()),
                Map.of(
                        "root/child.yaml",
                        child,
                        "root/project.yaml",
                        project(scene.name()).argo("sync-wave", "1"),
                        "child/a.yaml",
                        KEPT));
        scene.app(child.name()).synced();

        root.hasFinalizer(Names.RESOURCES_FINALIZER).delete().gone();

        assertThat(scene.live("ConfigMap", "kept").exists()).isFalse();
        assertThat(scene.control("AppProject", scene.name()).exists()).isFalse();
    }

    @Test
    void aMissingProjectBlocksDeletionAndAnUnregisteredClusterDoesNot(Scene scene) {
        AppProbe homeless = scene.create(cascading(scene.application()).set("spec.project", "nowhere"));
        AppProbe lost = scene.create(cascading(scene.application())
                .named(scene.name() + "-lost")
                .set("spec.destination.server", "https://127.0.0.1:1"));

        homeless.hasFinalizer(Names.RESOURCES_FINALIZER).delete();
        lost.hasFinalizer(Names.RESOURCES_FINALIZER).delete();

        assertThat(homeless.condition("DeletionError")).contains("nowhere");
        lost.gone();
    }

    @Test
    void aNamespaceIsNotPrunedFromUnderAnObjectThatMustStay(Scene scene) {
        Doc namespace = Steps.namespace(scene.name() + "-data");
        Doc data = configMap("data").in(namespace.name()).argo("sync-options", "Prune=false");
        AppProbe app = scene.deploy(KEPT, namespace, data);

        scene.pushWithout(namespace, data);
        app.sync("prune: true").phase("Succeeded");

        assertThat(app.text("status.operationState.syncResult.resources[kind=Namespace].message"))
                .contains("kept");
        scene.live("Namespace", namespace.name()).expect("status.phase", "Active");
    }

    @Test
    void aChildDoesNotWaitForTheParentThatWaitsForIt(Scene scene) {
        Doc namespace = Steps.namespace(scene.name() + "-both");
        Doc child = cascading(scene.application("child"))
                .named(scene.name() + "-child")
                .argo("sync-wave", "1");
        scene.apply(namespace);
        AppProbe root = scene.deploy(
                cascading(scene.application("root")),
                Map.of("root/child.yaml", child, "root/a.yaml", KEPT.in(namespace.name()), "child/ns.yaml", namespace));
        scene.app(child.name()).synced();

        root.hasFinalizer(Names.RESOURCES_FINALIZER).delete().gone();

        assertThat(scene.app(child.name()).exists()).isFalse();
    }

    @Test
    void aFinishedDeletionHookThatIsCleanedAwayIsNotRunAgain(Scene scene) {
        AppProbe app = scene.deploy(
                cascading(scene.application()),
                Scene.files(
                        KEPT,
                        job("quick").argo("hook", "PreDelete"),
                        job("slow", "task:never").argo("hook", "PreDelete")));
        app.hasFinalizer("pre-delete-finalizer.argocd.argoproj.io").delete();
        Probe quick = scene.live("Job", "quick").expect("status.conditions[type=Complete].status", "True");
        String uid = quick.text("metadata.uid");

        quick.delete();

        Wait.stays(Steps.A_WHILE, () -> assertThat(quick.text("metadata.uid")).isEqualTo(uid));
        Steps.finishPods(scene, "{phase: Succeeded}");
        app.gone();
        quick.gone();
        scene.live("Job", "slow").expect("metadata.finalizers", null);
    }
}
