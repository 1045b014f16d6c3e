package dev.plumb.e2e.install;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.plumb.e2e.AppProbe;
import dev.plumb.e2e.Doc;
import dev.plumb.e2e.Docs;
import dev.plumb.e2e.Lab;
import dev.plumb.e2e.LabCluster;
import dev.plumb.e2e.LabTest;
import dev.plumb.e2e.Ran;
import dev.plumb.e2e.Scene;
import dev.plumb.e2e.Wait;
import dev.plumb.sandbox.program.Program;
import dev.plumb.sandbox.program.Programs;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Runs the image under real kubelets. Its name keeps it out of {@code mvn verify}. */
@LabTest
@Execution(ExecutionMode.SAME_THREAD)
class KubeletTrial {
    private static final String PLUMB = "localhost/plumb:trial";
    private static final String ARGO_CD = "localhost/argocd:trial";
    private static final String WORKLOAD = "localhost/pause:trial";

    /** The small requests let every Pod of a rolling update fit on a node with two cores. */
    private static final Doc VALUES = Doc.yaml("""
            image: {repository: localhost/plumb, tag: trial}
            installCrds: false
            workload: {resources: {requests: {cpu: 50m}}}
            """);

    private static final String BEHIND_INGRESS = """
            insecure: true
            ingress: {enabled: true, host: localhost, annotations: {traefik.ingress.kubernetes.io/router.tls: "true"}}
            """;

    private static final Doc PLUGIN = Doc.yaml("""
            apiVersion: argoproj.io/v1alpha1
            kind: ConfigManagementPlugin
            metadata: {name: fill}
            spec: {discover: {fileName: "*.template"}, generate: {command: [cat, web.template]}}
            """);

    private static RealNodes nodes;
    private static LabCluster cluster;

    private Scene scene;

    @BeforeAll
    static void startNodes() {
        nodes = new RealNodes();
        cluster = new LabCluster(nodes).withCrds();
    }

    @AfterAll
    static void stopNodes() {
        if (cluster != null) {
            cluster.close();
        } else if (nodes != null) {
            nodes.close();
        }
    }

    @BeforeEach
    void enter(Scene shared) {
        scene = shared.isolated(cluster);
        scene.live("Namespace", scene.controlNamespace())
                .set("metadata.labels[pod-security.kubernetes.io/enforce]", "restricted");
    }

    @AfterEach
    void keepTheLogsAndFreeTheNodes() {
        kubectl("cluster-info", "dump", "--output-directory=" + nodes.folder());
        kubectl("delete", "namespace", scene.controlNamespace(), scene.name());
    }

    @Test
    void theChartServesBehindAnIngressWithAPluginAndWatchesRealPods() {
        install(VALUES.with(BEHIND_INGRESS)
                .set("pluginServerImage", ARGO_CD)
                .set("plugins.fill.image", ARGO_CD)
                .set("plugins.fill.spec", PLUGIN.get().get("spec")));
        everySource().release("first");

        Doc hook = Docs.job("migrate", WORKLOAD)
                .argo("hook", "PreSync")
                .set("spec.template.spec.containers.0.command", List.of("true"));
        AppProbe app = scene.deploy(application("web"), template(hook)).healthy();
        scene.live("Job", "migrate").expect("status.succeeded", 1);

        InstallTest.logIn(scene, scene.controlNamespace(), nodes.ingress());
        assertThat(InstallTest.plumb(scene, "app", "logs", app.name(), "--kind", "Deployment", "--name", "web")
                        .succeeded()
                        .out())
                .contains("started");
        argocd("login", nodes.ingress(), "--grpc-web", "--insecure", "--username=admin", "--password=" + password());
        assertThat(argocd("app", "list")).contains(EverySource.NAMES);
        assertNoContainerRestarted();
    }

    @Test
    void aChartThatRunsAwayIsEndedBeforeTheContainersMemoryLimit() {
        install(VALUES.set("workload.resources.limits.memory", "1Gi"));
        EverySource sources = everySource();
        scene.repo()
                .commit(Map.of(
                        "greedy/Chart.yaml",
                        "{apiVersion: v2, name: greedy, version: 1.0.0}",
                        "greedy/templates/two-gigabytes.yaml",
                        "{{ $kept := list }}{{ range until 2000 }}"
                                + "{{ $kept = append $kept (repeat 100000 \"0123456789\") }}{{ end }}"));

        assertThat(scene.create(application("greedy")).condition("ComparisonError"))
                .contains("plumb.render.max.memory");

        sources.release("afterwards");
        assertNoContainerRestarted();
    }

    @Test
    void plumbReplacesItsOwnPodsAndMakesItselfHighlyAvailableAndSingleAgain() throws IOException {
        install(VALUES);
        EverySource sources = everySource();
        Map<String, Object> files = Chart.files();
        files.put("ours.yaml", VALUES);
        Doc itself = application("charts/plumb")
                .syncOptions("PruneLast=true")
                .set("spec.destination.namespace", scene.controlNamespace())
                .set("spec.source.helm", Map.of("releaseName", "plumb", "valueFiles", List.of("/ours.yaml")));
        scene.deploy(itself, files).healthy();

        pushValues(VALUES.set("workload.args", List.of("--log-format=json")));
        awaitUpgrade("plumb");
        sources.release("upgraded");

        pushValues(VALUES.set("highAvailability", true));
        scene.control("Deployment", "plumb-controller").appears();
        sources.release("while-the-new-pods-lack-their-key");
        installSharedKey();
        awaitUpgrade("plumb-controller", "plumb-repo-server", "plumb-server");
        sources.release("highly-available");

        pushValues(VALUES);
        assertThat(scene.app().condition("DeletionPausedWarning")).contains("plumb-controller");
        plumb("app", "confirm-deletion", scene.name(), "--yes").succeeded();
        awaitUpgrade("plumb");
        sources.release("single");
    }

    @Test
    void theHighlyAvailableChartCarriesOnWhileANodeIsCutOffAndWhileOneIsDrained() throws IOException {
        installSharedKey();
        install(VALUES.with(BEHIND_INGRESS).set("highAvailability", true).set("repoServer.replicas", 1));
        EverySource sources = everySource();
        sources.release("first");
        // The controllers stay connected to the first repo-server, so the one that survives must find the second.
        String node = nodesOf("plumb-repo-server").get(0);
        kubectl("scale", "deployment/plumb-repo-server", "--replicas=2");
        awaitRollouts();
        for (String name : List.of("plumb-controller", "plumb-repo-server", "plumb-server")) {
            assertThat(nodesOf(name)).as(name).containsExactlyInAnyOrder("node-1", "node-2");
        }
        InstallTest.logIn(scene, scene.controlNamespace(), nodes.ingress());

        try (Closeable unused = nodes.unplug(node)) {
            sources.release("cut-off");
            kubectl("wait", "pods", "--field-selector=spec.nodeName=" + node, "--for=condition=Ready=False", timeout());
            assertTheApiListsEverySource();
        }
        awaitRollouts();
        sources.release("reunited");
        assertNoContainerRestarted();

        try (Closeable unused = () -> kubectl("uncordon", node)) {
            kubectl("drain", node, "--delete-emptydir-data", timeout());
            sources.release("drained");
            assertTheApiListsEverySource();
        }
    }

    @Test
    void aRunningArgoCdWithAPluginIsSwitchedToPlumbAndBackWithNoWorkloadRestarted() {
        ArgoCdInstall.run(scene, ARGO_CD, PLUGIN);
        awaitRollouts();
        AppProbe app = scene.deploy(application("web"), template(Docs.configMap("first")))
                .healthy();
        List<String> workload = workloadContainers();
        argocd("login", "--port-forward", "--username=admin", "--password=" + password(), "--insecure");

        String plugins = scene.file("plugins/plugin.yaml", PLUGIN).getParent().toString();
        // The Pod that cannot start takes the only node that has no repo-server.
        assertThat(plumb(
                                "switch",
                                "--image",
                                "localhost/misspelt:trial",
                                "--plugins",
                                plugins,
                                "--yes",
                                "--timeout",
                                "30s")
                        .exited(2)
                        .err())
                .contains("plumb-repo-server has no ready Pod");
        plumb("switch", "--image", PLUMB, "--yes", "--timeout", "2m").succeeded();

        awaitArgoCdsNamesToRun(PLUMB);
        app.synced(scene.push(template(Docs.configMap("by-plumb"))));
        assertThat(scene.live("ConfigMap", "by-plumb").exists()).isTrue();
        assertThat(argocd("app", "list", "--port-forward")).contains(app.name());
        assertNoContainerRestarted();

        plumb("switch", "--back", "--yes").succeeded();

        awaitArgoCdsNamesToRun(ARGO_CD);
        app.synced(scene.push(template(Docs.configMap("by-argo-cd"))));
        assertThat(workloadContainers()).isNotEmpty().isEqualTo(workload);
    }

    /** The file that only the plugin can read, with a workload and one more object. */
    private static Map<String, String> template(Doc object) {
        return Map.of("web/web.template", object + "\n---\n" + Docs.deployment("web", WORKLOAD));
    }

    private void installSharedKey() {
        scene.install(Docs.secret(
                "plumb-repo-server-key", Map.of("key", UUID.randomUUID().toString())));
    }

    private void install(Doc values) {
        new Chart(scene.folder(), cluster.kubeconfig(), scene.controlNamespace())
                .run("install", values)
                .succeeded();
        awaitRollouts();
    }

    private void pushValues(Doc values) {
        scene.push(Map.of("ours.yaml", values));
    }

    private void awaitUpgrade(String... deployments) {
        scene.app().refresh().synced(scene.repo().head()).healthy();
        assertThat(cluster.list("Deployment", scene.controlNamespace()))
                .map(deployment -> Doc.of(deployment).name())
                .containsExactlyInAnyOrder(deployments);
        assertNoContainerRestarted();
    }

    /** Waits until the controller and the server have Pods of this image, and of no other. */
    private void awaitArgoCdsNamesToRun(String image) {
        for (String name : List.of("argocd-application-controller", "argocd-server")) {
            Wait.until(
                    "the Pods of " + name + " to run " + image,
                    () -> fieldOfPods(name, "spec.containers[0].image"),
                    List.of(image)::equals);
        }
    }

    private List<String> nodesOf(String name) {
        return fieldOfPods(name, "spec.nodeName");
    }

    private List<String> fieldOfPods(String name, String field) {
        String path = "--output=jsonpath={range .items[*]}{." + field + "}{'\\n'}{end}";
        return kubectl("get", "pods", "--selector=app.kubernetes.io/name=" + name, path)
                .lines()
                .toList();
    }

    private void awaitRollouts() {
        kubectl("rollout", "status", "deployments,statefulsets", timeout());
    }

    private static String timeout() {
        return "--timeout=" + Wait.LIMIT.toSeconds() + "s";
    }

    /** The Ingress controller takes a moment to learn that a Pod has gone. */
    private void assertTheApiListsEverySource() {
        Wait.await().untilAsserted(() -> assertThat(
                        InstallTest.plumb(scene, "app", "list").succeeded().out())
                .contains(EverySource.NAMES));
    }

    private void assertNoContainerRestarted() {
        assertThat(cluster.list("Pod", scene.controlNamespace()))
                .flatMap(pod -> pod.findValuesAsString("restartCount"))
                .containsOnly("0");
    }

    private List<String> workloadContainers() {
        return cluster.list("Pod", scene.name()).stream()
                .flatMap(pod -> pod.findValuesAsString("containerID").stream())
                .toList();
    }

    private EverySource everySource() {
        return EverySource.create(scene, scene.controlNamespace(), RealNodes.urlOf(scene.repo()));
    }

    private Doc application(String path) {
        return scene.application(path).set("spec.source.repoURL", RealNodes.urlOf(scene.repo()));
    }

    private String password() {
        return InstallTest.initialPassword(scene, scene.controlNamespace());
    }

    @CanIgnoreReturnValue
    private String kubectl(String... arguments) {
        return cluster.kubectl(Stream.concat(Stream.of("--namespace", scene.controlNamespace()), Stream.of(arguments))
                .toArray(String[]::new));
    }

    /**
     * Runs the command with the kubeconfig, so it reads repositories itself. Their URLs name the control plane, whose address
     * means nothing outside its namespace: the Git host answers for them, as the command's proxy.
     */
    private Ran plumb(String... arguments) {
        Map<String, String> environment = new HashMap<>(scene.environment());
        String gitHost = Lab.shared().git().url();
        environment.putAll(Map.of("HTTP_PROXY", gitHost, "http_proxy", gitHost, "NO_PROXY", "", "no_proxy", ""));
        return Ran.process(Ran.plumbCommand(arguments), environment);
    }

    @CanIgnoreReturnValue
    private String argocd(String... arguments) {
        List<String> command = Stream.concat(
                        Stream.of(Programs.find(Program.ARGOCD).toString()), Stream.of(arguments))
                .toList();
        return Ran.process(command, scene.environment()).succeeded().out();
    }
}
