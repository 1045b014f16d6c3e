package dev.plumb.e2e.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.e2e.Doc;
import dev.plumb.e2e.Docs;
import dev.plumb.e2e.Lab;
import dev.plumb.e2e.LabCluster;
import dev.plumb.e2e.LabTest;
import dev.plumb.e2e.Ran;
import dev.plumb.e2e.Scene;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@LabTest
class AppFileTest {
    /** On a cluster with no CRDs and no controller. */
    private static Ran bare(Scene scene, Object... arguments) {
        Map<String, String> environment = new HashMap<>(scene.environment());
        environment.put("KUBECONFIG", Lab.shared().secondCluster().kubeconfig().toString());
        return Ran.plumb(environment, Stream.of(arguments).map(Object::toString).toList());
    }

    @Test
    void aFileIsDiffedSyncedAndPrunedWithNoCrdsOrController(Scene scene) {
        LabCluster cluster = Lab.shared().secondCluster();
        scene.repo().commit(Scene.files(Docs.configMap("a", "green"), Docs.secret("key", Map.of("k", "hunter2"))));
        Path file = scene.file(
                "app.yaml",
                scene.application()
                        .syncOptions("CreateNamespace=true", "PrunePropagationPolicy=background")
                        .set("spec.destination.server", cluster.kube().server()));

        Ran diff = bare(scene, "app", "diff", "-f", file).exited(1);
        assertThat(diff.out())
                .contains("+  key: green", "Secret " + scene.name() + "/key (added)")
                .doesNotContain("hunter2", "aHVudGVyMg");
        assertThat(diff.err()).contains("no project default is stored");
        assertThat(bare(scene, "app", "manifests", "-f", file).succeeded().out())
                .contains("key: green")
                .doesNotContain("hunter2", "aHVudGVyMg");
        bare(scene, "app", "sync", "-f", file, "--dry-run").succeeded();
        assertThat(cluster.get("ConfigMap", scene.name(), "a").isMissingNode()).isTrue();

        assertThat(bare(scene, "app", "sync", "-f", file).succeeded().err())
                .contains("ConfigMap " + scene.name() + "/a  Synced");
        assertThat(bare(scene, "app", "diff", "-f", file).succeeded().out()).isEmpty();

        scene.repo().delete("secret-key.yaml");
        assertThat(bare(scene, "app", "sync", "-f", file).exited(1).err()).contains("--prune");
        assertThat(cluster.get("Secret", scene.name(), "key").isMissingNode()).isFalse();
        bare(scene, "app", "sync", "-f", file, "--prune").succeeded();
        assertThat(cluster.get("Secret", scene.name(), "key").isMissingNode()).isTrue();
    }

    @Test
    void aFileForAnotherClusterIsRefusedBeforeAnyOfItIsSynced(Scene scene) {
        scene.repo().commit(Scene.files(Docs.configMap("a")));
        Doc elsewhere = scene.application().named("other").set("spec.destination.server", "https://127.0.0.1:1");
        Path file = scene.file("apps.yaml", scene.application() + "---\n" + elsewhere);

        assertThat(scene.cli("app", "sync", "-f", file).exited(2).err())
                .contains("apps.yaml:", "https://127.0.0.1:1", "--context");
        assertThat(scene.live("ConfigMap", "a").exists()).isFalse();
    }

    @Test
    void aFileObeysTheStoredProject(Scene scene) {
        scene.repo().commit(Scene.files(Docs.configMap("a")));
        scene.install(Docs.project(scene.name()).set("spec.sourceRepos", List.of("https://git.example/*")));
        Path file = scene.file("app.yaml", scene.application().set("spec.project", scene.name()));

        assertThat(scene.cli("app", "sync", "-f", file).exited(2).err()).contains("is not permitted in project");
        assertThat(scene.live("ConfigMap", "a").exists()).isFalse();
    }

    @Test
    void aBrokenManifestIsAnErrorAndNotADifference(Scene scene) {
        scene.repo().commit("broken.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: [");
        Ran diff = scene.cli("app", "diff", "-f", scene.file("app.yaml", scene.application()))
                .exited(2);

        assertThat(diff.err()).contains("broken.yaml").hasLineCount(1);
    }

    @Test
    void commandsThatRunAtOnceShareTheCacheSafely(Scene scene) {
        scene.repo().commit(Scene.files(Docs.configMap("a", "green")));
        Path file = scene.file("app.yaml", scene.application());
        Lab.shared().engine();

        List<CompletableFuture<Ran>> runs = IntStream.range(0, 3)
                .mapToObj(i -> CompletableFuture.supplyAsync(
                        () -> scene.cli("app", "manifests", "-f", file), task -> new Thread(task).start()))
                .toList();

        runs.forEach(run -> assertThat(run.join().succeeded().out()).contains("key: green"));
    }
}
