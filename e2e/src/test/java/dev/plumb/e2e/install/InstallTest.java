package dev.plumb.e2e.install;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.model.Names;
import dev.plumb.e2e.Doc;
import dev.plumb.e2e.Docs;
import dev.plumb.e2e.Lab;
import dev.plumb.e2e.LabTest;
import dev.plumb.e2e.Probe;
import dev.plumb.e2e.Ran;
import dev.plumb.e2e.Scene;
import dev.plumb.sandbox.git.GitFile;
import dev.plumb.sandbox.process.Folders;
import java.net.URI;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

@LabTest
class InstallTest {
    @Test
    void theSingleDeploymentSyncsAnywhereAndDexCanBeAdded(Scene scene) {
        Install install = Install.apply(scene, "single");
        assertThat(install.all("CustomResourceDefinition")).hasSize(4);
        assertThat(install.targets("plumb", 443)).containsExactly("plumb:8080");
        assertThat(install.targets("plumb-metrics", 8082)).containsExactly("plumb:8082");
        Container plumb = install.container("plumb").start(Map.of()).ready();

        deploys(scene, plumb, scene.name() + "-target");
        assertNothingWasRefused(plumb);

        Install withDex = Install.apply(scene, "dex");
        URI address = URI.create(withDex.get("ConfigMap", "plumb-dex").text("data.server"));
        assertThat(withDex.targets(address.getHost(), address.getPort())).containsExactly("plumb-dex:5556");
        scene.apply(Docs.resource("v1", "ConfigMap", "argocd-cm")
                .set("data.url", "https://plumb.example.com")
                .set(
                        "data[dex.config]",
                        "connectors: [{type: github, id: github, name: GitHub, config: {clientID: ours}}]"));
        Doc dex = withDex.get("Deployment", "plumb-dex");
        var configure = new Container(scene, dex, "initContainers.0");
        configure.run().succeeded();
        Doc config = Doc.readAll(configure.file(dex.text("spec.template.spec.containers.0.command.2")))
                .get(0);
        assertThat(config.text("connectors.0.config.clientID")).isEqualTo("ours");
        assertThat(dex.text("spec.template.spec.containers.0.env.0.name") + "="
                        + dex.text("spec.template.spec.containers.0.env.0.value"))
                .isEqualTo("DOLLAR=$");
        assertThat(config.text("web.http")).endsWith(":5556");
        assertThat(config.text("telemetry.http")).endsWith(":5558");
    }

    @Test
    void theHighlyAvailableInstallSyncsThroughARepoServerWithNoToken(Scene scene) {
        scene.apply(Docs.secret(
                "plumb-repo-server-key", Map.of("key", UUID.randomUUID().toString())));
        Install install = Install.apply(scene, "ha");
        assertThat(install.get("Deployment", "plumb-repo-server")
                        .text("spec.template.spec.automountServiceAccountToken"))
                .isEqualTo("false");
        assertThat(install.targets("plumb-repo-server", 8081)).containsExactly("plumb-repo-server:8081");
        assertThat(install.targets("plumb-server", 443)).containsExactly("plumb-server:8080");
        assertThat(install.all("PodDisruptionBudget"))
                .map(budget -> install.selectedBy(budget.get().at("/spec/selector/matchLabels")))
                .containsExactlyInAnyOrder(
                        List.of("plumb-controller"), List.of("plumb-repo-server"), List.of("plumb-server"));
        assertThat(install.all("NetworkPolicy"))
                .map(policy -> install.selectedBy(policy.get().at("/spec/podSelector/matchLabels"))
                        .size())
                .containsExactlyInAnyOrder(3, 1, 1);

        Container repoServer = install.container("plumb-repo-server").start(Map.of());
        Map<String, String> services = Map.of("plumb-repo-server:8081", repoServer.address());
        Container controller = install.container("plumb-controller").start(services);
        Container server = install.container("plumb-server").start(services);
        List.of(repoServer, controller, server).forEach(Container::ready);

        deploys(scene, server, scene.name() + "-target");
        List.of(controller, server).forEach(InstallTest::assertNothingWasRefused);
    }

    @Test
    void theNamespacedInstallNeedsNoClusterWideRight(Scene scene) {
        Install install = Install.apply(
                scene,
                "namespaced",
                Docs.secret("in-cluster", Map.of("namespaces", scene.name())).in("argocd"));
        assertThat(install.objects())
                .allMatch(object -> scene.cluster().typeOf(object).namespaced());
        Container plumb = install.container("plumb").start(Map.of()).ready();

        deploys(scene, plumb, scene.name());
        assertThat(plumb.log()).contains("WebService " + scene.name() + "/checkout");
        assertNothingWasRefused(plumb);
    }

    /** Generates an Application, then syncs, runs an action, compares, prunes and deletes through the API. */
    private static void deploys(Scene scene, Container server, String destination) {
        scene.repo()
                .commit(Scene.files(
                        Docs.configMap("kept"),
                        Docs.configMap("pruned"),
                        Docs.resource("batch/v1", "CronJob", "report")
                                .with("spec: {schedule: '0 0 1 1 *', suspend: true}")
                                .set(
                                        "spec.jobTemplate.spec",
                                        Docs.job("any", "task:1").get().path("spec")),
                        Docs.webService("checkout", "web:1").set("spec.replicas", 0)));
        Doc application = Docs.application(scene.name(), scene.repo().url(), ".", destination)
                .manual();
        Probe set = scene.apply(Docs.resource(Names.API_VERSION, "ApplicationSet", "shops")
                .with("spec: {generators: [{list: {elements: [{name: %s}]}}], template: {metadata: {name: '{{name}}'}}}"
                        .formatted(scene.name()))
                .set(
                        "spec.template.spec",
                        application
                                .syncOptions("CreateNamespace=" + !destination.equals(scene.name()))
                                .get()
                                .path("spec")));
        Probe app = scene.live("Application", scene.name()).appears();
        set.expect("status.conditions[type=ResourcesUpToDate].status", "True");
        logIn(scene, scene.name(), server.address());

        plumb(scene, "app", "sync", scene.name()).succeeded();
        app.expect("status.health.status", "Healthy");
        plumb(scene, "app", "actions", "run", scene.name(), "create-job", "--kind", "CronJob")
                .succeeded();
        scene.repo()
                .commit(Map.of(
                        "configmap-kept.yaml",
                        Docs.configMap("kept", "changed"),
                        "configmap-pruned.yaml",
                        GitFile.DELETED,
                        "new.yaml",
                        Docs.service("added")));
        assertThat(plumb(scene, "app", "diff", scene.name(), "--refresh")
                        .exited(1)
                        .out())
                .contains("key: changed", "name: added");
        plumb(scene, "app", "sync", scene.name(), "--prune").succeeded();
        Probe kept = new Probe(scene.cluster(), "ConfigMap", destination, "kept").expect("data.key", "changed");
        new Probe(scene.cluster(), "ConfigMap", destination, "pruned").gone();

        set.set("spec.generators", List.of(Map.of("list", Map.of("elements", List.of()))));
        app.gone();
        kept.gone();
    }

    static void logIn(Scene scene, String controlNamespace, String address) {
        String password = initialPassword(scene, controlNamespace);
        plumb(scene, "login", address, "--insecure", "--username", "admin", "--password", password)
                .succeeded();
    }

    static String initialPassword(Scene scene, String controlNamespace) {
        Probe secret = new Probe(scene.cluster(), "Secret", controlNamespace, "argocd-initial-admin-secret");
        return new String(Base64.getDecoder().decode(secret.appears().text("data.password")), UTF_8);
    }

    /** With no kubeconfig, so that the login is the only way in. */
    static Ran plumb(Scene scene, String... words) {
        Path home = Folders.create(scene.folder().resolve("user"));
        return Ran.plumb(
                Map.of(
                        "HOME",
                        home.toString(),
                        "KUBECONFIG",
                        home.resolve("absent").toString()),
                List.of(words));
    }

    static void assertNothingWasRefused(Container container) {
        // It also serves other tests' WebServices, and logs why their Pods are refused, which is no lack of its own
        // rights.
        assertThat(container.log().lines().filter(line -> !line.contains("no Pod can be made")))
                .noneMatch(line -> line.toLowerCase(Locale.ROOT).contains("forbidden"));
    }

    @Test
    void thePluginInstallSharesItsSidecarsSocketFolderWithTheRepoServer(Scene scene) {
        Doc deployment = Install.apply(scene, "plugin").get("Deployment", "plumb-repo-server");

        assertThat(List.of("containers.0", "initContainers[name=fill]"))
                .map(container ->
                        deployment.text("spec.template.spec." + container + ".volumeMounts[name=plugins].mountPath"))
                .containsOnly("/home/argocd/cmp-server/plugins");
        scene.live("ConfigMap", deployment.text("spec.template.spec.volumes[name=fill-config].configMap.name"))
                .appears();
    }

    @Test
    void theTakeoverInstallLeavesArgoCdsDefinitionsAlone(Scene scene) {
        List<Doc> objects = Doc.parseAll(scene.cluster()
                .kubectl("kustomize", Lab.home().resolve("manifests/takeover").toString()));
        assertThat(objects)
                .filteredOn(object -> object.kind().equals("CustomResourceDefinition"))
                .extracting(Doc::name)
                .containsExactly("webservices.apps.labhub.io");
        assertThat(objects).extracting(Doc::kind).contains("Deployment", "ClusterRoleBinding");
    }
}
