package dev.plumb.e2e.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.json.Json;
import dev.plumb.e2e.AppProbe;
import dev.plumb.e2e.Docs;
import dev.plumb.e2e.LabTest;
import dev.plumb.e2e.Scene;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@LabTest
class RegistryCommandsTest {
    @ParameterizedTest
    @EnumSource
    void aProjectIsDeletedOnlyOnceNothingUsesIt(Way way, Scene scene) {
        Way.Plumb plumb = way.in(scene);
        String name = scene.name();
        plumb.run("proj", "create", name, "-s", "*", "-d", "*," + name, "--deny-namespaced-resource", "Secret")
                .succeeded();
        assertThat(scene.control("AppProject", name).get("spec.namespaceResourceBlacklist.0"))
                .isEqualTo(Json.parse("{\"group\":\"\",\"kind\":\"Secret\"}"));
        assertThat(plumb.run("proj", "list").succeeded().out()).contains("*," + name);
        assertThat(plumb.run("proj", "get", name).succeeded().out()).containsPattern("Namespaced Denied: +/Secret");

        AppProbe app = scene.deploy(scene.application().set("spec.project", name), Scene.files(Docs.configMap("a")));
        plumb.run("proj", "delete", name).exited(2);
        plumb.run("proj", "delete", "default").exited(2);
        app.delete().gone();
        plumb.run("proj", "delete", name).succeeded();

        assertThat(scene.control("AppProject", name).exists()).isFalse();
    }

    @ParameterizedTest
    @EnumSource
    void aRepositoryIsStoredOnlyWithCredentialsThatWork(Way way, Scene scene) {
        Way.Plumb plumb = way.in(scene);
        String url = scene.repo().url();
        scene.repo().commit(Scene.files(Docs.configMap("a")));
        scene.repo().requirePassword("ci", "hunter2");

        assertThat(plumb.run("repo", "add", url, "--username", "ci", "--password", "hunter3")
                        .exited(2)
                        .err())
                .doesNotContain("hunter3");
        assertThat(plumb.run("repo", "list").succeeded().out()).doesNotContain(url);
        plumb.run("repo", "add", url, "--username", "ci", "--password", "hunter2")
                .succeeded();
        scene.create(scene.application()).synced();
        assertThat(plumb.run("repo", "list", "-o", "yaml").succeeded().out())
                .contains(url)
                .doesNotContain("hunter2");

        plumb.run("repo", "rm", url).succeeded();
        assertThat(plumb.run("repo", "list").succeeded().out()).doesNotContain(url);
    }

    @ParameterizedTest
    @EnumSource
    void aClusterIsAddedWithAnAccountThatHasOnlyItsNamespaces(Way way, Scene shared) {
        Scene scene = shared.isolated();
        scene.engine().start();
        Way.Plumb plumb = way.in(scene);
        String name = scene.name();

        List<Object> usual = List.of(
                "--namespace",
                scene.controlNamespace(),
                "cluster",
                "add",
                "sandbox",
                "--kubeconfig",
                scene.cluster().kubeconfig(),
                "--name",
                "edge",
                "--system-namespace",
                name);
        Way.Plumb add =
                more -> plumb.run(Stream.concat(usual.stream(), Stream.of(more)).toArray());

        add.run("--namespace", name, "--label", "canary=true").succeeded();
        assertThat(plumb.run("cluster", "list", "-o", "json").out()).contains("canary");
        assertThat(add.run().exited(2).err()).contains("registered already, for [" + name + "]");
        add.run("--namespace", name, "--upsert").succeeded();
        assertThat(plumb.run("cluster", "list", "-o", "json").out())
                .contains("edge")
                .doesNotContain("canary");

        assertThat(plumb.run("cluster", "list").succeeded().out())
                .containsPattern(Pattern.quote(scene.kube().server()) + " +edge +" + name);
        scene.deploy(
                scene.application().without("spec.destination.server").set("spec.destination.name", "edge"),
                Scene.files(Docs.configMap("a")));
        assertThat(scene.live("RoleBinding", "argocd-manager-role-binding").exists())
                .isTrue();
        assertThat(scene.live("ClusterRoleBinding", "argocd-manager-role-binding")
                        .exists())
                .isFalse();
        plumb.run("cluster", "rm", "edge").succeeded();
        assertThat(plumb.run("cluster", "list").succeeded().out())
                .contains("in-cluster")
                .doesNotContain("edge");
    }
}
