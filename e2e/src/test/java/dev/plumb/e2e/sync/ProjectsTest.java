package dev.plumb.e2e.sync;

import static dev.plumb.e2e.Docs.configMap;
import static dev.plumb.e2e.Docs.project;
import static dev.plumb.e2e.Docs.secret;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.model.Names;
import dev.plumb.e2e.AppProbe;
import dev.plumb.e2e.Doc;
import dev.plumb.e2e.Docs;
import dev.plumb.e2e.LabTest;
import dev.plumb.e2e.Probe;
import dev.plumb.e2e.Scene;
import dev.plumb.e2e.Wait;
import dev.plumb.sandbox.git.GitRepo;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

@LabTest
class ProjectsTest {
    private static Doc inOwnProject(Scene scene) {
        return scene.application().set("spec.project", scene.name());
    }

    @Test
    void forbiddenKindsNamespacesHooksAndSourcesStopASyncBeforeAnyWrite(Scene scene) {
        scene.install(project(scene.name())
                .set("spec.sourceRepos", List.of(scene.repo().url()))
                .set("spec.destinations.0.namespace", scene.name())
                .with("spec: {namespaceResourceBlacklist: [{group: '', kind: Secret}]}"));
        scene.repo().commit("a.yaml", configMap("a"));
        AppProbe app = scene.create(inOwnProject(scene).manual());

        for (Doc forbidden : List.of(
                secret("key", Map.of()),
                secret("key", Map.of()).argo("hook", "PostSync"),
                configMap("b").in("kube-system"),
                Steps.namespace("mine"))) {
            scene.push(Map.of("b.yaml", forbidden));
            assertThat(app.sync().phase("Failed")).contains("not permitted");
        }
        GitRepo other = scene.repo("other");
        other.commit("a.yaml", configMap("a"));
        assertThat(app.sync("source: {repoURL: '" + other.url() + "', path: .}").phase("Error"))
                .contains("not permitted");
        assertThat(scene.live("ConfigMap", "a").exists()).isFalse();
    }

    @Test
    void aSyncStartsByItselfWhenTheProjectAllowsIt(Scene scene) {
        scene.repo().commit(Scene.files(configMap("a")));
        AppProbe app = scene.create(inOwnProject(scene));
        assertThat(app.condition("InvalidSpecError")).contains("does not exist");
        app.syncStatus("Unknown").health("Unknown");

        scene.install(project(scene.name()));

        app.synced();
    }

    @Test
    void aSignatureThatIsDemandedWhileGitAnswersIsDemandedOfThatAnswer(Scene scene) {
        Probe project = scene.install(project(scene.name()));
        scene.repo().commit(Scene.files(configMap("unsigned")));
        scene.repo().hang();
        AppProbe app = scene.create(inOwnProject(scene));
        Wait.until("Git to be asked", () -> scene.repo().requests() > 0);

        // The next render then needs Git again, so the first one's answer stands alone for a while.
        app.set("metadata.annotations[" + Names.REFRESH + "]", "normal");
        project.set("spec.signatureKeys", List.of(Map.of("keyID", "ABCDEF0123456789")));
        // Another repository shows when the controller knows of the rule.
        GitRepo other = scene.repo("other");
        other.commit(Scene.files(configMap("witness")));
        scene.create(inOwnProject(scene).named(scene.name() + "-witness").set("spec.source.repoURL", other.url()))
                .condition("ComparisonError");
        scene.repo().recover();

        assertThat(app.condition("ComparisonError")).contains("signature");
        assertThat(scene.live("ConfigMap", "unsigned").exists()).isFalse();
    }

    @Test
    void aWindowHoldsEverySyncAndAutomationStartsWhenItEnds(Scene scene) {
        // A window that began this minute, and has a few seconds left.
        ZonedDateTime now = ZonedDateTime.now(ZoneOffset.UTC);
        Instant end = now.toInstant().truncatedTo(ChronoUnit.SECONDS).plusSeconds(5);
        scene.install(project(scene.name())
                .set(
                        "spec.syncWindows",
                        List.of(Map.of(
                                "kind",
                                "deny",
                                "applications",
                                List.of("*"),
                                "schedule",
                                now.getMinute() + " " + now.getHour() + " * * *",
                                "duration",
                                (now.getSecond() + 5) + "s"))));

        AppProbe app = scene.deploy(inOwnProject(scene), Scene.files(configMap("a")));

        assertThat(Instant.parse(app.text("status.operationState.startedAt"))).isAfterOrEqualTo(end);
        scene.install(project(scene.name())
                .with("spec: {syncWindows: [{kind: deny, applications: ['*'], schedule: '* * * * *', duration: 1h}]}"));
        app.refresh().sync();
        Steps.says(app, "blocked by sync window");
    }

    @Test
    void aProjectsFinalizerHoldsUntilItsLastApplicationIsGone(Scene scene) {
        Probe project = scene.install(project(scene.name()).finalizers(Names.RESOURCES_FINALIZER));
        AppProbe app = scene.deploy(inOwnProject(scene), Scene.files(configMap("a")));

        project.hasFinalizer(Names.RESOURCES_FINALIZER).delete();

        Wait.stays(Steps.A_WHILE, () -> assertThat(project.exists()).isTrue());
        app.delete();
        project.gone();
    }

    @Test
    void aDeletionHookIsNotRunOnAClusterThatTheProjectForbids(Scene scene) {
        scene.install(project(scene.name())
                .with("spec: {clusterResourceWhitelist: [{group: '*', kind: '*'}]}")
                .set("spec.destinations.0.server", "https://elsewhere.example.com"));
        Doc hook = Steps.namespace(scene.name() + "-hook").argo("hook", "PreDelete");
        scene.repo().commit(Scene.files(hook));
        AppProbe app = scene.create(inOwnProject(scene).finalizers("pre-delete-finalizer.argocd.argoproj.io"));
        app.condition("InvalidSpecError");

        app.delete();

        assertThat(app.condition("DeletionError")).contains("not permitted");
        assertThat(scene.live("Namespace", hook.name()).exists()).isFalse();
    }

    @Test
    void aKindThatIsForbiddenWhileItsWaveWaitsFailsTheSync(Scene scene) {
        scene.install(project(scene.name()));
        scene.repo()
                .commit(Scene.files(
                        Docs.deployment("db", "db:never"), configMap("late").argo("sync-wave", "1")));
        AppProbe app = scene.create(inOwnProject(scene).manual()).sync();
        Steps.says(app, "waiting for healthy state");

        scene.install(
                project(scene.name()).with("spec: {namespaceResourceBlacklist: [{group: apps, kind: Deployment}]}"));

        assertThat(app.phase("Failed")).contains("completed unsuccessfully", "not permitted");
    }
}
