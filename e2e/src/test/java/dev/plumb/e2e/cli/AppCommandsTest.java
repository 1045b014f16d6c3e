package dev.plumb.e2e.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.model.Names;
import dev.plumb.e2e.AppProbe;
import dev.plumb.e2e.Doc;
import dev.plumb.e2e.Docs;
import dev.plumb.e2e.LabTest;
import dev.plumb.e2e.Ran;
import dev.plumb.e2e.Scene;
import dev.plumb.e2e.Wait;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

@LabTest
class AppCommandsTest {
    @ParameterizedTest
    @EnumSource
    void anApplicationIsCreatedSyncedChangedRolledBackAndDeleted(Way way, Scene scene) {
        Way.Plumb plumb = way.in(scene);
        String name = scene.name();
        String first = scene.repo()
                .commit(Map.of("v1/a.yaml", Docs.configMap("a", "one"), "v2/a.yaml", Docs.configMap("a", "two")));
        Object[] create = {
            "app",
            "create",
            name,
            "--repo",
            scene.repo().url(),
            "--path",
            "v1",
            "--dest-name",
            "in-cluster",
            "--dest-namespace",
            name,
            "-l",
            "test=" + name
        };

        assertThat(plumb.run(create).succeeded().out()).contains("created");
        assertThat(plumb.run(create).succeeded().out()).contains("unchanged");
        assertThat(plumb.run("app", "sync", name).succeeded().out())
                .containsPattern("Sync Status: +Synced \\(" + first.substring(0, 7));
        assertThat(plumb.run("app", "list", "-l", "test=" + name, "-o", "name")
                        .succeeded()
                        .out())
                .isEqualTo(scene.controlNamespace() + "/" + name + "\n");

        assertThat(plumb.run("app", "set", name, "--path", "absent").exited(2).err())
                .contains("absent");
        plumb.run("app", "set", name, "--path", "v2").succeeded();
        assertThat(plumb.run(create).exited(2).err()).contains("upsert");
        assertThat(plumb.run("app", "wait", name, "--timeout", "300ms")
                        .exited(2)
                        .err())
                .contains("timed out");
        plumb.run("app", "sync", "-l", "test=" + name, "--async").succeeded();
        plumb.run("app", "wait", name, "--timeout", "40").succeeded();
        assertThat(scene.live("ConfigMap", "a").text("data.key")).isEqualTo("two");

        assertThat(plumb.run("app", "history", name, "-o", "name").succeeded().out())
                .isEqualTo("0\n1\n");
        plumb.run("app", "rollback", name).succeeded();
        assertThat(scene.live("ConfigMap", "a").text("data.key")).isEqualTo("one");

        assertThat(plumb.run("app", "delete", name, "mistyped").exited(2).err()).contains("mistyped");
        assertThat(scene.app().text("metadata.deletionTimestamp")).isEmpty();
        plumb.run("app", "delete", name, "--wait", "--timeout", "40").succeeded();
        assertThat(scene.live("ConfigMap", "a").exists()).isFalse();
    }

    @ParameterizedTest
    @EnumSource
    void diffShowsDriftOtherRevisionsAndLocalFolders(Way way, Scene scene) {
        Way.Plumb plumb = way.in(scene);
        String name = scene.name();
        scene.repo().commit(Scene.files(Docs.configMap("a", "git"), Docs.secret("key", Map.of("k", "hunter2"))));
        scene.create(scene.application().manual()).sync().synced();
        plumb.run("app", "diff", name).succeeded();

        scene.repo().branch("next", "main");
        scene.repo().commitOn("next", Scene.files(Docs.configMap("a", "branch")));
        assertThat(plumb.run("app", "diff", name, "--revision", "next")
                        .exited(1)
                        .out())
                .contains("-  key: git\n+  key: branch");
        assertThat(plumb.run("app", "manifests", name, "--revision", "next")
                        .succeeded()
                        .out())
                .contains("key: branch")
                .doesNotContain("aHVudGVyMg");

        scene.live("ConfigMap", "a").set("data.key", "hand");
        assertThat(plumb.run("app", "diff", name, "--exit-code=false")
                        .succeeded()
                        .out())
                .contains("data.key changed by someone", "-  key: hand");
        assertThat(plumb.run("app", "manifests", name, "--source", "live")
                        .succeeded()
                        .out())
                .contains("key: hand")
                .doesNotContain("aHVudGVyMg");

        Path local = scene.file("local/key.yaml", Docs.secret("key", Map.of("k", "hunter3")))
                .getParent();
        JsonNode changes = plumb.run("app", "diff", name, "--local", local, "-o", "json")
                .exited(1)
                .json();
        assertThat(changes.at("/0/resources").findValuesAsString("change")).containsExactly("removed", "modified");
        Ran sync = plumb.run("app", "sync", name, "--local", local, "--prune", "-o", "json")
                .succeeded();
        assertThat(changes + sync.out()).doesNotContain("hunter3", "aHVudGVyMw");
        assertThat(scene.live("Secret", "key").text("data.k")).isEqualTo("aHVudGVyMw==");
    }

    @ParameterizedTest
    @EnumSource
    void aLocalChartSeesWhatTheClusterServes(Way way, Scene scene) {
        Map<String, String> chart =
                Map.of("Chart.yaml", "{apiVersion: v2, name: shop, version: 1.0.0}", "templates/a.yaml", """
                {{ if .Capabilities.APIVersions.Has "argoproj.io/v1alpha1/Application" }}
                {apiVersion: v1, kind: ConfigMap, metadata: {name: guarded}}
                {{ end }}
                """);
        scene.deploy(chart);
        scene.live("ConfigMap", "guarded").appears();
        chart.forEach((path, text) -> scene.file("local/" + path, text));

        way.in(scene).run("app", "get", scene.name()).succeeded();

        // Only a process of its own has Helm on its PATH.
        List<String> diff = Ran.plumbCommand(
                "app",
                "diff",
                scene.name(),
                "--local",
                scene.folder().resolve("local").toString());
        assertThat(Ran.process(diff, way.environment(scene)).succeeded().out()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void getShowsTheWindowThatBlocksASync(Way way, Scene scene) {
        Way.Plumb plumb = way.in(scene);
        scene.repo().commit(Scene.files(Docs.configMap("a")));
        scene.install(Docs.project(scene.name())
                .with("spec: {syncWindows: [{kind: deny, schedule: '* * * * *', duration: 1h, applications: ['*']}]}"));
        scene.create(scene.application().set("spec.project", scene.name())).syncStatus("OutOfSync");

        assertThat(plumb.run("app", "get", scene.name(), "--refresh")
                        .succeeded()
                        .out()
                        .replaceAll(" +", " "))
                .contains(
                        "Project: " + scene.name(),
                        "Server: https://kubernetes.default.svc",
                        "Repo: " + scene.repo().url(),
                        "Target: main",
                        "Sync Policy: Automated (Prune, Self-heal)",
                        "Sync Window: Sync Denied",
                        "Sync Status: OutOfSync",
                        "ConfigMap " + scene.name() + " a OutOfSync");
        assertThat(plumb.run("app", "sync", scene.name()).exited(2).err()).contains("blocked by sync window");
    }

    @ParameterizedTest
    @EnumSource
    void aWaitingSyncShowsAsSyncingAndCanBeTerminated(Way way, Scene scene) {
        Way.Plumb plumb = way.in(scene);
        scene.repo()
                .commit(Scene.files(
                        Docs.deployment("web", "web:never"),
                        Docs.configMap("later").argo("sync-wave", "1")));
        AppProbe app = scene.create(scene.application().manual());

        CompletableFuture<Ran> sync = CompletableFuture.supplyAsync(
                () -> plumb.run("app", "sync", scene.name()), task -> new Thread(task).start());
        app.expect("status.resources[name=web].status", "Synced");
        assertThat(plumb.run("app", "get", scene.name()).out()).containsPattern("Sync Status: +Syncing");
        Wait.until("a Pod in the tree", () -> plumb.run("app", "resources", scene.name(), "-o", "tree")
                .succeeded()
                .out()
                .contains("  └─Pod/web-"));
        plumb.run("app", "terminate-op", scene.name()).succeeded();

        assertThat(sync.join().exited(1).err())
                .contains("Deployment " + scene.name() + "/web  Synced", "Operation  Failed");
        assertThat(scene.live("ConfigMap", "later").exists()).isFalse();
    }

    @ParameterizedTest
    @EnumSource
    void confirmDeletionLetsAHeldPruneGoOn(Way way, Scene scene) {
        Way.Plumb plumb = way.in(scene);
        Doc guarded = Docs.configMap("guarded").argo("sync-options", "Prune=confirm");
        AppProbe app = scene.deploy(guarded, Docs.configMap("kept"));
        assertThat(plumb.run("app", "confirm-deletion", scene.name())
                        .succeeded()
                        .out())
                .contains("holds no deletion");

        scene.pushWithout(guarded);
        app.phase("Running");
        assertThat(plumb.run("app", "confirm-deletion", scene.name())
                        .succeeded()
                        .out())
                .contains("guarded")
                .doesNotContain("kept");

        scene.live("ConfigMap", "guarded").gone();
    }

    @Test
    void aSelectiveSyncThatPicksNothingSyncsNothing(Scene scene) {
        scene.repo()
                .commit(Scene.files(
                        Docs.configMap("a"), Docs.configMap("b").label("tier", "web"), Docs.configMap("c")));
        scene.create(scene.application().manual());

        scene.cli("app", "sync", scene.name(), "--resource", ":ConfigMap:mistyped")
                .exited(2);
        scene.cli("app", "sync", scene.name(), "--resource", ":ConfigMap:a").succeeded();
        scene.cli("app", "sync", scene.name(), "--label", "tier=web", "--preview-changes", "--assumeYes")
                .succeeded();

        assertThat(Stream.of("a", "b", "c")
                        .filter(name -> scene.live("ConfigMap", name).exists()))
                .containsExactly("a", "b");
    }

    @Test
    void deletingWithoutCascadeOverridesTheFinalizer(Scene scene) {
        AppProbe app = scene.deploy(
                scene.application().finalizers(Names.RESOURCES_FINALIZER), Scene.files(Docs.configMap("a")));

        scene.cli("app", "delete", scene.name(), "--cascade=false", "--wait").succeeded();

        assertThat(app.exists()).isFalse();
        assertThat(scene.live("ConfigMap", "a").exists()).isTrue();
    }
}
