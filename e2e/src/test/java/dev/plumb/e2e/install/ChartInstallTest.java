package dev.plumb.e2e.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.json.Json;
import dev.plumb.e2e.AppProbe;
import dev.plumb.e2e.Doc;
import dev.plumb.e2e.Docs;
import dev.plumb.e2e.LabTest;
import dev.plumb.e2e.Probe;
import dev.plumb.e2e.Scene;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The chart, installed by the real Helm on a real API server. */
@LabTest
class ChartInstallTest {
    private static final String CRD = "CustomResourceDefinition";
    private static final Doc EVERYTHING = Chart.values("""
            image: {tag: 0.2.0, pullPolicy: Always, pullSecrets: [registry]}
            highAvailability: true
            insecure: true
            workload:
              serviceAccountAnnotations: {example.com/role: deployer}
              podAnnotations: {example.com/scrape: "true"}
              podSecurityContext: {fsGroup: 999}
              tolerations: [{key: dedicated, operator: Exists}]
              priorityClassName: system-cluster-critical
              args: [--log-format=json]
              env: [{name: NO_PROXY, value: .svc}]
              volumes: [{name: extra, emptyDir: {}}]
              volumeMounts: [{name: extra, mountPath: /extra}]
            service: {type: NodePort, annotations: {example.com/internal: "true"}}
            ingress: {enabled: true, host: plumb.example.com, className: public, tlsSecret: plumb-tls}
            plugins:
              first: {image: tools, spec: {generate: {command: [cat]}}, volumeMounts: [{name: extra, mountPath: /extra}]}
              second: {image: tools, spec: {generate: {command: [cat]}}, env: [{name: A, value: b}]}
            serviceMonitor: {enabled: true}
            alerts: {enabled: true}
            extraObjects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: extra}, data: {text: "{{ kept }}\\n"}}]
            """);

    /** These are one test because they need a cluster without Plumb's CRDs, which takes seconds to start. */
    @Test
    void theChartInstallsUpgradesManagesItselfAndLeavesTheCrdsBehind(Scene shared) throws IOException {
        Scene scene = shared.isolated(shared.ownCluster());
        var chart = new Chart(scene.folder(), scene.cluster().kubeconfig(), scene.controlNamespace());
        scene.live("Namespace", scene.controlNamespace())
                .set("metadata.labels[pod-security.kubernetes.io/warn]", "restricted");

        assertInstalls(chart, "install", Chart.values("{}"));
        assertThat(scene.control("Deployment", "plumb").exists()).isTrue();
        upgradesToEverythingAndRestoresAnOutdatedCrd(scene, chart);
        AppProbe app = managesItself(scene);

        chart.helm("uninstall", "plumb").succeeded();

        assertThat(scene.cluster().list("Deployment", scene.controlNamespace())).isEmpty();
        assertThat(scene.cluster().list("ClusterRoleBinding", "").toString()).doesNotContain("plumb");
        assertThat(scene.cluster().list(CRD, ""))
                .filteredOn(
                        crd -> Json.text(crd, "metadata", "deletionTimestamp").isEmpty())
                .hasSize(6);
        assertThat(app.exists()).isTrue();
        assertThat(scene.control("Secret", "argocd-secret").exists()).isTrue();

        takesOverWithoutTouchingAnothersCrds(scene, chart);
    }

    private static void upgradesToEverythingAndRestoresAnOutdatedCrd(Scene scene, Chart chart) {
        scene.cluster()
                .installCrds(Stream.of("ServiceMonitor", "PrometheusRule")
                        .map(kind -> Docs.crd("monitoring.coreos.com", kind))
                        .toList());
        Probe crd = scene.live(CRD, "applications.argoproj.io");
        crd.set("spec.names.shortNames", null);

        assertInstalls(chart, "upgrade", EVERYTHING);

        assertThat(crd.get("spec.names.shortNames")).isNotEmpty();
        assertThat(scene.cluster().list("Deployment", scene.controlNamespace()))
                .map(deployment -> Doc.of(deployment).name())
                .containsExactlyInAnyOrder("plumb-controller", "plumb-repo-server", "plumb-server");
        assertThat(scene.control("ConfigMap", "extra").text("data.text")).isEqualTo("{{ kept }}\n");
    }

    /** An Application for the chart in Git finds Helm's objects in sync, and then carries out an upgrade. */
    private static AppProbe managesItself(Scene scene) throws IOException {
        Map<String, Object> files = Chart.files();
        files.put("ours.yaml", EVERYTHING);
        scene.engine().start();
        Probe controller = scene.control("Deployment", "plumb-controller");
        String pod = controller.get("spec").toString();

        AppProbe app = scene.deploy(
                scene.application("charts/plumb")
                        // This cluster has no garbage collector to finish a deletion in the foreground.
                        .syncOptions("PrunePropagationPolicy=background")
                        .set("spec.destination.namespace", scene.controlNamespace())
                        .set("spec.source.helm.valueFiles", List.of("/ours.yaml")),
                files);
        assertThat(controller.get("spec").toString()).isEqualTo(pod);
        assertThat(app.get("status.resources").findValuesAsString("kind")).contains(CRD, "Deployment", "Ingress");

        app.synced(scene.push(
                Map.of("ours.yaml", EVERYTHING.set("image.tag", "0.3.0").set("ingress.enabled", false))));
        controller.expect("spec.template.spec.containers.0.image", "plumb:0.3.0");
        scene.control("Ingress", "plumb").gone();
        scene.engine().close();
        return app;
    }

    private static void takesOverWithoutTouchingAnothersCrds(Scene scene, Chart chart) {
        List<Probe> crds = Stream.of("applications", "applicationsets", "appprojects")
                .map(plural -> scene.live(CRD, plural + ".argoproj.io"))
                .toList();
        crds.forEach(crd -> crd.set("metadata.annotations[meta.helm.sh/release-name]", "argocd"));
        List<String> versions = crds.stream().map(Probe::version).toList();

        assertThat(chart.run("install", Chart.values("{}")).exited(1).err()).contains("argoproj.io", "ownership");
        assertInstalls(chart, "install", Chart.values("takeover: true"));

        assertThat(crds).map(Probe::version).isEqualTo(versions);
    }

    @Test
    void argoCdsOwnReleaseIsNotReplaced(Scene scene) {
        var chart = new Chart(scene.folder(), scene.cluster().kubeconfig(), scene.name());
        scene.file("old/templates/settings.yaml", Docs.configMap("argocd-cm").label("helm.sh/chart", "argo-cd-1.0.0"));
        Path old = scene.file("old/Chart.yaml", "{apiVersion: v2, name: argo-cd, version: 1.0.0}");
        chart.helm("install", "plumb", old.getParent().toString()).succeeded();

        assertThat(chart.run("upgrade", Chart.values("installCrds: false"))
                        .exited(1)
                        .err())
                .contains("The release plumb is Argo CD's");
        assertThat(scene.live("ConfigMap", "argocd-cm").exists()).isTrue();
    }

    /** The API server warns of an unknown field, and of a Pod that the restricted level forbids. */
    private static void assertInstalls(Chart chart, String verb, Doc values) {
        assertThat(chart.run(verb, values).succeeded().err()).doesNotContain("unknown field", "PodSecurity");
    }
}
