package dev.plumb.e2e.install;

import static dev.plumb.e2e.install.ArgoCdInstall.workload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.config.ArgoCdComponent;
import dev.plumb.api.json.Json;
import dev.plumb.e2e.Doc;
import dev.plumb.e2e.Docs;
import dev.plumb.e2e.Lab;
import dev.plumb.e2e.LabEngine;
import dev.plumb.e2e.LabTest;
import dev.plumb.e2e.Probe;
import dev.plumb.e2e.Ran;
import dev.plumb.e2e.Scene;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Argo CD's workloads are stand-ins with its names, labels and accounts. Plumb runs as its new Pods would. */
@LabTest
class SwitchTest {
    private static final String RBAC = "rbac.authorization.k8s.io/v1";
    private static final String NAME_LABEL = "app.kubernetes.io/name";
    private static final List<Doc> ARGO_CD = List.of(
            workload("argocd-application-controller", "argocd:3").set("kind", "StatefulSet"),
            workload("argocd-applicationset-controller", "argocd:3"),
            workload("argocd-repo-server", "argocd:3").set("spec.template.spec.automountServiceAccountToken", false),
            workload("argocd-server", "argocd:3").set("spec.replicas", 2));

    @BeforeAll
    static void findManifestsAsTheLauncherDoes() {
        System.setProperty("plumb.home", Lab.home().toString());
    }

    @Test
    void switchesAfterAFailedStepServesUnderArgoCdsNamesAndSwitchesBack(Scene scene) {
        installArgoCd(scene);
        scene.apply(Docs.resource("v1", "ConfigMap", "argocd-cmd-params-cm")
                .set("data", Map.of("server.insecure", "true", "server.basehref", "/cd")));
        Map<String, String> untouched = scene.versions("ServiceAccount", "Service");

        assertThat(plumb(scene, "--image", "plumb:1", "--yes").exited(1).out()).contains("server.basehref");
        assertThat(plumb(scene, "--image", "plumb:1", "--accept-differences")
                        .exited(2)
                        .out())
                .contains("Stop StatefulSet " + scene.name() + "/argocd-application-controller (replicas: 1)");
        assertThat(replicas(scene)).containsExactly("1", "1", "1", "2");
        assertThat(scene.live("Role", "plumb-switch").exists()).isFalse();

        assertThat(plumb(scene, "--image", "plumb:never", "--accept-differences", "--yes", "--timeout", "3s")
                        .exited(2)
                        .err())
                .contains("run plumb switch again");
        assertThat(replicas(scene)).startsWith("0").endsWith("2");
        plumb(scene, "--image", "plumb:1", "--yes").succeeded();

        assertThat(replicas(scene)).containsOnly("0");
        assertThat(scene.versions("ServiceAccount", "Service")).containsAllEntriesOf(untouched);
        assertThat(pods(scene, "argocd-server"))
                .containsExactly("plumb:1 as argocd-server", "plumb:1 as argocd-server");
        assertThat(pods(scene, "argocd-application-controller"))
                .containsExactly("plumb:1 as argocd-application-controller");
        managesArgoCdsOwnApplication(scene);

        plumb(scene, "--back", "--yes").succeeded();
        assertThat(replicas(scene)).containsExactly("1", "1", "1", "2");
        assertThat(pods(scene, "argocd-server")).containsOnly("argocd:3 as argocd-server");
        assertThat(scene.live("Deployment", "plumb-controller").text("spec.replicas"))
                .isEqualTo("0");
        assertThat(scene.live("Deployment", "argocd-server")
                        .get("metadata.annotations")
                        .has(ArgoCdComponent.STOPPED_REPLICAS))
                .isFalse();
    }

    private static void managesArgoCdsOwnApplication(Scene scene) {
        Container repoServer = container(scene, "plumb-repo-server").start(Map.of());
        Map<String, String> services = Map.of("plumb-repo-server:8081", repoServer.address());
        Container controller = container(scene, "plumb-controller").start(services);
        Container server = container(scene, "plumb-server").start(services);
        scene.repo().commit(Scene.files(ARGO_CD.toArray(Doc[]::new)));
        scene.repo().commit(Scene.files(Docs.configMap("settings")));
        List.of(repoServer, controller, server).forEach(Container::ready);

        Probe app = scene.apply(scene.application().in(scene.name()));
        app.expect("status.operationState.phase", "Succeeded").expect("status.sync.status", "Synced");
        assertThat(scene.live("ConfigMap", "settings").exists()).isTrue();
        assertThat(replicas(scene)).containsOnly("0");

        InstallTest.plumb(
                        scene,
                        "login",
                        server.address(),
                        "--plaintext",
                        "--username",
                        "admin",
                        "--password",
                        InstallTest.initialPassword(scene, scene.name()))
                .succeeded();
        InstallTest.plumb(scene, "app", "diff", scene.name()).succeeded();
        List.of(controller, server).forEach(InstallTest::assertNothingWasRefused);
        app.delete().gone();
    }

    private static void installArgoCd(Scene scene) {
        LabEngine.installSettings(scene.cluster(), scene.name());
        scene.apply(Docs.project("default"));
        ARGO_CD.forEach(workload -> {
            scene.apply(Docs.resource("v1", "ServiceAccount", workload.name()));
            scene.apply(workload);
        });
        scene.apply(Docs.service("argocd-server").set("spec.selector", Map.of(NAME_LABEL, "argocd-server")));
        grantOnEverything(scene, "argocd-application-controller", "'*'");
        grantOnEverything(scene, "argocd-server", "get, patch, delete");
    }

    private static void grantOnEverything(Scene scene, String account, String verbs) {
        String name = scene.name() + "-" + account;
        scene.apply(Docs.resource(RBAC, "ClusterRole", name)
                .with("rules: [{apiGroups: ['*'], resources: ['*'], verbs: [" + verbs + "]}]"));
        scene.apply(Docs.resource(RBAC, "ClusterRoleBinding", name).with("""
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %s}
                subjects: [{kind: ServiceAccount, namespace: %s, name: %s}]
                """.formatted(name, scene.name(), account)));
    }

    private static Ran plumb(Scene scene, String... words) {
        return scene.cli(Stream.concat(Stream.of("switch", "-n", scene.name()), Stream.of(words))
                .toArray());
    }

    private static Container container(Scene scene, String deployment) {
        return new Container(scene, Doc.of(scene.live("Deployment", deployment).get()), "containers.0");
    }

    private static List<String> replicas(Scene scene) {
        return ARGO_CD.stream()
                .map(workload -> scene.live(workload.kind(), workload.name()).text("spec.replicas"))
                .toList();
    }

    /** The image and account of each Pod that a Service, or argocd --port-forward, finds by this name label. */
    private static List<String> pods(Scene scene, String name) {
        return scene.cluster().list("Pod", scene.name()).stream()
                .filter(pod -> Json.text(pod, "metadata", "labels", NAME_LABEL).equals(name))
                .map(pod -> pod.at("/spec/containers/0/image").stringValue() + " as "
                        + Json.text(pod, "spec", "serviceAccountName"))
                .toList();
    }
}
