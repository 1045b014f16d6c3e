package dev.plumb.e2e.appset;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.model.Names;
import dev.plumb.api.model.ObjectMeta;
import dev.plumb.e2e.Doc;
import dev.plumb.e2e.Docs;
import dev.plumb.e2e.LabTest;
import dev.plumb.e2e.Probe;
import dev.plumb.e2e.Scene;
import dev.plumb.e2e.Wait;
import dev.plumb.sandbox.git.GitRepo;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@LabTest
class ApplicationSetTest {
    private Scene scene;
    private SetFixture sets;

    @BeforeEach
    void enter(Scene scene) {
        this.scene = scene;
        sets = new SetFixture(scene);
    }

    @Test
    void aSetDeploysRepairsAndRetiresItsApplicationsAndThenWritesNothing() {
        sets.commitConfigMaps("dev", "prod");
        Probe set = scene.install(sets.manifest("dev", "prod"));
        sets.app("dev").synced();
        sets.app("prod").synced().set("spec.source.targetRevision", "HEAD");
        sets.app("prod").expect("spec.source.targetRevision", "main");

        scene.install(sets.manifest("prod"));
        sets.expectGenerated("prod");
        scene.live("ConfigMap", "dev").gone();
        set.expect("status.resourcesCount", 1)
                .expect("status.resources.0.status", "Synced")
                .expect("status.health.status", "Healthy");

        sets.refresh();
        String written = set.get("status") + sets.app("prod").text("metadata.generation");
        String version = set.version();
        sets.app("prod").set("metadata.labels.stray", "x");
        sets.app("prod").expect("metadata.labels.stray", null);
        assertThat(set.get("status") + sets.app("prod").text("metadata.generation"))
                .isEqualTo(written);
        assertThat(set.version()).isEqualTo(version);
    }

    @Test
    void noFailureDeletesAnything() {
        sets.commitConfigMaps("dev", "prod");
        scene.install(sets.manifest("dev", "prod"));
        sets.expectGenerated("dev", "prod");

        scene.install(sets.manifest().set("spec.generators", List.of(Map.of("list", Map.of("elementsYaml", "{")))));
        assertThat(sets.condition("ErrorOccurred", "elementsYaml")).isEqualTo("ApplicationGenerationFromParamsError");
        sets.set().expect("status.health.status", "Degraded");

        scene.install(sets.manifest("dev").set("spec.templatePatch", "just text"));
        assertThat(sets.condition("ErrorOccurred", "templatePatch")).isEqualTo("RenderTemplateParamsError");

        scene.install(sets.manifest("dev", "prod").set("spec.template.spec.project", "absent"));
        assertThat(sets.condition("ErrorOccurred", "(and 1 more)")).isEqualTo("ApplicationValidationError");

        scene.install(sets.manifest("dev").set("spec.template.metadata.labels.bad", "not a label value"));
        assertThat(sets.condition("ErrorOccurred", "not a label value")).isEqualTo("UpdateApplicationError");

        scene.install(sets.manifest("dev").set("spec.template.metadata.name", scene.name() + "-{{misspelt}}"));
        sets.condition("ErrorOccurred", "is not a valid name");
        assertThat(ObjectMeta.of(sets.app("dev").get()).isBeingDeleted()).isFalse();

        scene.install(sets.manifest("dev", "dev", "new"));
        sets.condition("ErrorOccurred", "duplicate");
        assertThat(sets.generated()).containsExactlyInAnyOrder("dev", "prod", "new");
        assertThat(sets.app("prod").text("metadata.deletionTimestamp")).isEmpty();
        assertThat(sets.app("prod").text("spec.project")).isEqualTo("default");
    }

    @Test
    void theEditThatDropsAnApplicationCanAlsoPreserveWhatItDeployed() {
        sets.commitConfigMaps("dev", "prod");
        scene.install(sets.manifest("dev", "prod"));
        sets.app("prod").synced();

        scene.install(sets.manifest("dev").set("spec.syncPolicy.preserveResourcesOnDeletion", true));

        sets.expectGenerated("dev");
        assertThat(scene.live("ConfigMap", "prod").exists()).isTrue();
    }

    @Test
    void aSetThatWaitsForGitHoldsUpNoOther() {
        GitRepo stuck = scene.repo("stuck");
        stuck.commit("a/a.yaml", Docs.configMap("a"));
        stuck.hang();
        for (int i = 0; i < 10; i++) {
            scene.install(sets.manifest()
                    .named(scene.name() + "." + i)
                    .set(
                            "spec.generators",
                            List.of(Map.of(
                                    "git",
                                    Map.of(
                                            "repoURL",
                                            stuck.url(),
                                            "revision",
                                            "main",
                                            "directories",
                                            List.of(Map.of("path", "none/*")))))));
        }
        Wait.until("a request to hang", () -> stuck.requests() > 0);

        scene.install(sets.manifest("dev"));

        sets.expectGenerated("dev");
        assertThat(scene.control("ApplicationSet", scene.name() + ".0")
                        .get("status")
                        .isMissingNode())
                .isTrue();
        stuck.recover();
    }

    @Test
    void deletingTheSetKeepsItsApplicationsUnderANoDeletePolicyWithTheFinalizer() {
        sets.commitConfigMaps("dev");
        scene.create(scene.application("dev").named(scene.name() + "-dev").label("stray", "x"));
        scene.install(sets.manifest("dev")
                .set("spec.syncPolicy.applicationsSync", "create-only")
                .finalizers(Names.RESOURCES_FINALIZER));
        sets.app("dev").expect("metadata.ownerReferences.0.name", scene.name()).expect("metadata.labels.stray", null);

        sets.set().delete().gone();

        assertThat(ObjectMeta.of(sets.app("dev").get()).ownerReferences()).isEmpty();
        assertThat(ObjectMeta.of(sets.app("dev").get()).isBeingDeleted()).isFalse();
    }

    @Test
    void aMassDeletionWaitsForApprovalEvenWhenAsManyAreCreated() {
        scene.install(many("old"));
        sets.expectGenerated(names("old"));

        scene.install(many("new"));
        sets.condition("DeletionPausedWarning", "Deleting 10 of 10");
        sets.refresh();
        assertThat(sets.generated()).hasSize(20);

        scene.install(many("old")
                .set(
                        "spec.generators",
                        List.of(SetFixture.listOf(List.of(names("old"))), SetFixture.listOf(List.of(names("new"))))));
        sets.set().expect("status.conditions[type=DeletionPausedWarning].status", null);

        scene.install(sets.manifest());
        sets.condition("DeletionPausedWarning", "Deleting 20 of 20");
        assertThat(scene.cli("appset", "confirm-deletion", scene.name())
                        .succeeded()
                        .out())
                .contains(scene.name() + "-old3", "deletion approved");
        sets.expectGenerated();
        sets.set().await("no state to be left", set -> ObjectMeta.of(set)
                .annotation(Names.APPROVED_DELETION)
                .isEmpty());
    }

    private Doc many(String prefix) {
        scene.repo().commit("empty/.keep", prefix);
        return sets.manifest(names(prefix))
                .set("spec.template.spec.source.path", "empty")
                .set("spec.syncPolicy.preserveResourcesOnDeletion", true);
    }

    private static String[] names(String prefix) {
        return IntStream.range(0, 10).mapToObj(i -> prefix + i).toArray(String[]::new);
    }

    @Test
    void theCommandsCreateShowAndDeleteASet() {
        sets.commitConfigMaps("dev");
        Path file = scene.file("set.yaml", sets.manifest("dev").label("scene", scene.name()));

        assertThat(scene.cli("appset", "create", file, "--dry-run").succeeded().out())
                .contains("would make 1", scene.name() + "-dev");
        assertThat(sets.set().exists()).isFalse();
        assertThat(scene.cli("appset", "create", "-f", file).succeeded().out()).contains("created");
        sets.set().expect("status.resources.0.status", "Synced");
        assertThat(scene.cli("appset", "list", "-l", "scene=" + scene.name())
                        .succeeded()
                        .out())
                .containsPattern(scene.name() + " +default +list +1 +Healthy");
        assertThat(scene.cli("appset", "get", scene.name()).succeeded().out())
                .containsPattern(scene.name() + "-dev +Synced");
        assertThat(scene.cli("appset", "rollout", scene.name()).exited(2).err()).contains("has no RollingSync steps");
        scene.cli("appset", "delete", scene.name()).succeeded();

        sets.set().gone();
        assertThat(scene.cli("appset", "get", scene.name()).exited(2).err()).contains("does not exist");
    }

    @Test
    void theCommandsWorkThroughTheServer() {
        sets.commitConfigMaps("dev");
        Path file = scene.file("set.yaml", sets.manifest("dev"));
        scene.cli(
                        "login",
                        scene.engine().url(),
                        "--plaintext",
                        "--username",
                        "admin",
                        "--password",
                        scene.engine().adminPassword())
                .succeeded();

        assertThat(scene.cli("appset", "generate", file, "--live", "-o", "name")
                        .succeeded()
                        .out())
                .isEqualToIgnoringNewLines(scene.name() + "-dev");
        assertThat(scene.cli("appset", "create", file).succeeded().out()).contains("created");
        sets.set().expect("status.resourcesCount", 1);
        assertThat(scene.cli("appset", "create", file).succeeded().out()).contains("unchanged");
        assertThat(scene.cli("appset", "list", "-o", "name").succeeded().out()).contains(scene.name());
        scene.cli("appset", "delete", scene.name()).succeeded();
        sets.set().gone();
    }
}
