package dev.plumb.e2e.webservice;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.plumb.api.json.Json;
import dev.plumb.e2e.AppProbe;
import dev.plumb.e2e.Doc;
import dev.plumb.e2e.Docs;
import dev.plumb.e2e.Lab;
import dev.plumb.e2e.LabCluster;
import dev.plumb.e2e.LabTest;
import dev.plumb.e2e.MutatingWebhook;
import dev.plumb.e2e.Probe;
import dev.plumb.e2e.Scene;
import dev.plumb.e2e.Wait;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

@LabTest
class RealServiceTest {
    private static final String READY = "status.conditions[type=Ready]";
    private static final String POD = "spec.template.spec";
    private static final String CONTAINER = POD + ".containers.0";
    private static final Doc WEB = Docs.webService("web", "web:1");
    private static final Doc FULL = WEB.with("""
            spec:
              command: [serve]
              args: [--fast]
              env: [{name: MODE, value: fast}, {name: EMPTY, value: ''}]
              envFrom: [{configMapRef: {name: settings}}]
              resources: {requests: {cpu: 0.5}}
              startupProbe: {tcpSocket: {port: http}, initialDelaySeconds: 0}
              readinessProbe: {httpGet: {path: /ready, port: 80}}
              livenessProbe: {exec: {command: [alive]}}
              securityContext: {allowPrivilegeEscalation: false, capabilities: {add: []}}
              podSecurityContext: {runAsNonRoot: true}
              serviceAccountName: default
              imagePullSecrets: [{name: registry}]
              volumes: [{name: scratch, emptyDir: {}}]
              volumeMounts: [{name: scratch, mountPath: /tmp, readOnly: false}]
              podLabels: {team: shop, app.kubernetes.io/name: other}
              podAnnotations: {example.com/scrape: 'true'}
              ingress: {annotations: {example.com/limit: '5'}, rules: [{host: shop.example.com}]}
            """);

    @Test
    void eachFieldReachesTheChildrenAndLeavesThemAgain(Scene scene) {
        scene.deploy(FULL).healthy().expect("status.summary.images", List.of("web:1"));

        Probe deployment = scene.live("Deployment", "web")
                .expect(CONTAINER + ".command.0", "serve")
                .expect(CONTAINER + ".args.0", "--fast")
                .expect(CONTAINER + ".env.0.value", "fast")
                .expect(CONTAINER + ".envFrom.0.configMapRef.name", "settings")
                .expect(CONTAINER + ".resources.requests.cpu", "500m")
                .expect(CONTAINER + ".startupProbe.tcpSocket.port", "http")
                .expect(CONTAINER + ".readinessProbe.httpGet.path", "/ready")
                .expect(CONTAINER + ".livenessProbe.exec.command.0", "alive")
                .expect(CONTAINER + ".securityContext.allowPrivilegeEscalation", false)
                .expect(CONTAINER + ".volumeMounts.0.mountPath", "/tmp")
                .expect(POD + ".securityContext.runAsNonRoot", true)
                .expect(POD + ".serviceAccountName", "default")
                .expect(POD + ".imagePullSecrets.0.name", "registry")
                .expect(POD + ".volumes.0.name", "scratch")
                .expect("spec.template.metadata.labels.team", "shop")
                .expect("spec.template.metadata.labels[app.kubernetes.io/name]", "web")
                .expect("spec.template.metadata.annotations[example.com/scrape]", "true");
        Probe ingress = scene.live("Ingress", "web")
                .expect("metadata.annotations[example.com/limit]", "5")
                .expect("spec.rules.0.http.paths.0.backend.service.name", "web");
        settles(scene);
        assertThat(scene.cluster().list("ReplicaSet", scene.name())).hasSize(1);

        scene.push(WEB.set("spec.port", 81));

        ingress.gone();
        deployment.expect(CONTAINER + ".ports.0.containerPort", 81);
        assertThat(deployment.get(CONTAINER).propertyNames())
                .containsExactlyInAnyOrder(
                        "name",
                        "image",
                        "ports",
                        "resources",
                        "imagePullPolicy",
                        "terminationMessagePath",
                        "terminationMessagePolicy");
        assertThat(deployment.get("spec.template").toString())
                .doesNotContain("500m", "runAsNonRoot", "serviceAccount", "registry", "scratch", "team", "scrape");
    }

    @Test
    void itCanBeScaledAndReplicasThatGitDoesNotSetStay(Scene scene) {
        AppProbe app = scene.deploy(WEB).healthy();

        kubectl(scene, "scale", "webservice/web", "--replicas=3");
        Probe deployment = scene.live("Deployment", "web").expect("status.availableReplicas", 3);
        JsonNode scale =
                scene.kube().read("/apis/apps.labhub.io/v1/namespaces/" + scene.name() + "/webservices/web/scale");
        assertThat(kubectl(scene, "get", "pods", "-o", "name", "-l", Json.text(scale, "status", "selector"))
                        .lines())
                .hasSize(3);

        app.synced(scene.push(WEB.set("spec.image", "web:2")));
        deployment.expect(CONTAINER + ".image", "web:2");
        assertThat(deployment.text("spec.replicas")).isEqualTo("3");
    }

    @Test
    void whatIsAddedChangedOrRemovedByHandIsRepairedButARestartAndOthersNotesStay(Scene scene) {
        scene.apply(FULL).expect(READY + ".status", "True");
        Probe deployment = scene.live("Deployment", "web");
        Probe service = scene.live("Service", "web");
        Probe ingress = scene.live("Ingress", "web");
        kubectl(scene, "rollout", "restart", "deployment/web");
        service.set("metadata.annotations[example.com/zones]", "a");
        settles(scene);
        JsonNode spec = deployment.get("spec");
        assertThat(spec.toString()).contains("restartedAt");

        for (String edit : List.of(
                "[{op: add, path: /spec/template/spec/containers/0/env/-, value: {name: DEBUG, value: x}}]",
                "[{op: add, path: /spec/template/spec/containers/-, value: {name: side, image: 'side:1'}}]",
                "[{op: add, path: /spec/template/spec/nodeSelector, value: {disk: ssd}}, {op: add, path: /spec/paused, value: true}]",
                "[{op: replace, path: /spec/strategy, value: {type: Recreate}}]",
                "[{op: replace, path: /spec/template/spec/containers/0/readinessProbe, value: {exec: {command: [x]}}}]",
                "[{op: replace, path: /spec/template/spec/containers/0/image, value: 'web:9'}]",
                "[{op: remove, path: /spec/template/spec/containers/0/securityContext/allowPrivilegeEscalation}]",
                "[{op: remove, path: /spec/template/spec/containers/0/resources/requests}]",
                "[{op: remove, path: /spec/template/spec/containers/0/env/0}]",
                "[{op: replace, path: /spec/replicas, value: 0}]")) {
            kubectl(scene, "patch", "deployment/web", "--type=json", "-p", edit);
            deployment.await("the repair of " + edit, live -> Json.same(live.path("spec"), spec));
        }
        kubectl(scene, "label", "service/web", "added=x");
        service.edit("spec: {sessionAffinity: ClientIP, externalIPs: [192.0.2.1]}");
        ingress.edit("spec: {tls: [{secretName: added}]}");

        service.expect("spec.externalIPs", null)
                .expect("spec.sessionAffinity", "None")
                .expect("metadata.labels.added", null);
        ingress.expect("spec.tls", null);
        settles(scene);
        assertThat(service.text("metadata.annotations[example.com/zones]")).isEqualTo("a");
    }

    @Test
    void whatAnAdmissionWebhookAddsOrRewritesIsNoDamage(Scene scene) throws IOException {
        MutatingWebhook.install(scene, "CREATE", () -> """
                - {op: add, path: /spec/template/spec/containers/-, value: {name: proxy, image: 'proxy:1'}}
                - {op: add, path: /spec/template/spec/securityContext, value: {runAsUser: 7}}
                - {op: replace, path: /spec/template/spec/containers/0/image, value: 'mirror/web:1'}
                """);
        Probe service = scene.apply(WEB).expect(READY + ".status", "True");
        settles(scene);
        Probe deployment = scene.live("Deployment", "web");
        assertThat(deployment.text("metadata.generation")).isEqualTo("1");

        service.set("spec.image", "web:2");

        deployment
                .expect(POD + ".containers[name=web].image", "web:2")
                .expect(POD + ".containers[name=proxy].image", "proxy:1")
                .expect(POD + ".securityContext.runAsUser", 7);
    }

    @Test
    void aWebhookThatKeepsTakingAFieldAwayIsNotFought(Scene scene) throws IOException {
        MutatingWebhook.install(scene, "CREATE, UPDATE", () -> """
                - {op: add, path: /spec/template/spec/containers/0/args, value: []}
                - {op: add, path: /spec/template/spec/containers/0/env, value: [{name: VIA, value: 'proxy:1'}]}
                """);
        scene.apply(WEB.with("spec: {args: [--debug], env: [{name: DEBUG, value: x}]}"))
                .expect(READY + ".status", "True");

        settles(scene);
        assertThat(scene.live("Deployment", "web").text("metadata.generation")).isEqualTo("1");
    }

    @Test
    void aRefusedPodIsExplainedInTheConditionAndByAppGet(Scene scene) {
        scene.live("Namespace", scene.name()).set("metadata.labels[pod-security.kubernetes.io/enforce]", "restricted");
        AppProbe app = scene.deploy(WEB);

        scene.live("WebService", "web").expect(READY + ".reason", "FailedCreate");
        app.await("the reason", live -> live.path("status").toString().contains("PodSecurity"));
        assertThat(scene.cli("app", "get", scene.name()).succeeded().out()).contains("PodSecurity", "Progressing");
    }

    @Test
    void aPodThatCannotStartIsExplainedUntilTheSpecMovesOn(Scene scene) {
        Probe service = scene.apply(WEB.set("spec.image", "web:never"));
        JsonNode found = Wait.until("a Pod", () -> scene.cluster().list("Pod", scene.name()), pods -> !pods.isEmpty())
                .get(0);
        Probe pod = scene.live("Pod", Json.text(found, "metadata", "name"));

        scene.apply(Docs.resource("v1", "Event", "mount")
                .with("{type: Warning, reason: FailedMount, message: no such Secret}")
                .set(
                        "involvedObject",
                        Map.of("kind", "Pod", "namespace", scene.name(), "uid", pod.text("metadata.uid"))));
        pod.editStatus("status: {message: mounting}");
        service.expect(READY + ".reason", "FailedMount");
        pod.editStatus(
                "status: {containerStatuses: [{name: web, state: {waiting: {reason: ErrImagePull, message: no such tag}}}]}");
        service.expect(READY + ".reason", "ErrImagePull");
        assertThat(service.text(READY + ".message")).contains("no such tag", pod.name());

        service.set("spec.image", "other:never");
        service.expect(READY + ".reason", "RollingOut").expect("status.observedGeneration", 2);
    }

    @Test
    void aMisspeltFieldIsNamedAndNeverDropped(Scene scene) {
        Probe service = scene.apply(WEB.with("spec: {securityContext: {runAsNonroot: true}}"))
                .expect(READY + ".reason", "ChildRefused");
        assertThat(service.text(READY + ".message")).contains("runAsNonroot");
        assertThat(scene.live("Deployment", "web").exists()).isFalse();

        scene.apply(WEB).expect(READY + ".status", "True");
        scene.apply(WEB.with("spec: {readinessProbe: {tcpSocket: {port: 80}, periodSeconds: often}}"))
                .expect(READY + ".reason", "ChildRefused");
        assertThat(service.text(READY + ".message")).contains("periodSeconds");
    }

    @Test
    void anIngressOfTheSameNameMattersOnlyOnceOneIsAskedFor(Scene scene) {
        Probe foreign = scene.apply(
                Docs.resource("networking.k8s.io/v1", "Ingress", "web").with("spec: {rules: [{host: a.example.com}]}"));
        String version = foreign.version();
        Probe service = scene.apply(WEB).expect(READY + ".status", "True");

        service.edit("spec: {ingress: {}}");
        service.expect(READY + ".reason", "NameTaken");
        assertThat(foreign.version()).isEqualTo(version);

        foreign.delete();
        foreign.expect("spec.defaultBackend.service.name", "web");
    }

    @Test
    void theBuiltInRolesCoverWebServices(Scene scene) {
        Doc.readAll(Lab.home().resolve("manifests/roles/webservices.yaml")).forEach(scene.cluster()::apply);
        for (String role : List.of("admin", "edit", "view")) {
            kubectl(scene, "create", "rolebinding", role, "--clusterrole=" + role, "--user=" + role);
        }

        Wait.until(
                "the roles",
                () -> may(scene, "admin", "create", "")
                        && may(scene, "edit", "patch", "scale")
                        && may(scene, "view", "list", ""));
        assertThat(may(scene, "view", "patch", "scale")).isFalse();
        assertThat(may(scene, "edit", "patch", "status")).isFalse();
    }

    private static boolean may(Scene scene, String user, String verb, String subresource) {
        Doc review = Doc.yaml("{apiVersion: authorization.k8s.io/v1, kind: SubjectAccessReview}")
                .set("spec.user", user)
                .set(
                        "spec.resourceAttributes",
                        Map.of(
                                "namespace",
                                scene.name(),
                                "group",
                                "apps.labhub.io",
                                "resource",
                                "webservices",
                                "verb",
                                verb,
                                "subresource",
                                subresource));
        return Json.flag(
                scene.kube().create(scene.cluster().typeOf(review), review.get(), LabCluster.SOMEONE),
                "status",
                "allowed");
    }

    /** Waits until a pass finds it ready, with nothing to write. */
    private static void settles(Scene scene) {
        Wait.until(
                "a pass with nothing to do",
                () -> scene.cli("webservice", "reconcile", "-n", scene.name(), "--dry-run", "-o", "json")
                        .succeeded()
                        .json(),
                report -> Json.flag(report, "converged"));
    }

    @CanIgnoreReturnValue
    private static String kubectl(Scene scene, String... words) {
        return scene.cluster()
                .kubectl(Stream.concat(Stream.of("-n", scene.name()), Stream.of(words))
                        .toArray(String[]::new));
    }
}
