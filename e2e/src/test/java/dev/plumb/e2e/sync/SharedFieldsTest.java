package dev.plumb.e2e.sync;

import static dev.plumb.e2e.Docs.configMap;
import static dev.plumb.e2e.Docs.deployment;
import static dev.plumb.e2e.Docs.resource;
import static dev.plumb.e2e.Docs.secret;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.text.Digests;
import dev.plumb.controller.apply.Writer;
import dev.plumb.controller.diff.LastApplied;
import dev.plumb.e2e.AppProbe;
import dev.plumb.e2e.Doc;
import dev.plumb.e2e.Docs;
import dev.plumb.e2e.LabTest;
import dev.plumb.e2e.MutatingWebhook;
import dev.plumb.e2e.Probe;
import dev.plumb.e2e.Scene;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Objects that Git shares with people, controllers, webhooks and other Applications. */
@LabTest
class SharedFieldsTest {
    private static final String MAIN = "spec.template.spec.containers.0";
    private static final String LABELS = "spec.syncPolicy.managedNamespaceMetadata.labels";

    @Test
    void whatOthersPutInAMapOrListStaysWhenGitDropsAllOfIt(Scene scene) {
        Doc web = deployment("web")
                .set(MAIN + ".env", List.of(Map.of("name", "A", "value", "1")))
                .set(MAIN + ".livenessProbe", Map.of("httpGet", Map.of("port", 80)));
        AppProbe app = scene.deploy(web, secret("patched", Map.of("git", "a")), secret("applied", Map.of("git", "a")));
        scene.live("Secret", "patched").set("data.own", "Yg==");
        scene.apply(secret("applied", Map.of("own", "b")));
        scene.cluster().kubectl("-n", scene.name(), "set", "env", "deployment/web", "INJECTED=yes");
        scene.cluster()
                .kubectl(
                        "-n",
                        scene.name(),
                        "patch",
                        "deployment/web",
                        "-p",
                        "{\"spec\":{\"template\":{\"spec\":{\"containers\":[{\"name\":\"main\",\"livenessProbe\":{\"periodSeconds\":7}}]}}}}");

        app.synced(scene.push(
                deployment("web"), resource("v1", "Secret", "patched"), resource("v1", "Secret", "applied")));

        scene.live("Secret", "patched").expect("data", Map.of("own", "Yg=="));
        scene.live("Secret", "applied").expect("data", Map.of("own", "Yg=="));
        scene.live("Deployment", "web")
                .expect(MAIN + ".env", List.of(Map.of("name", "INJECTED", "value", "yes")))
                .expect(MAIN + ".livenessProbe", null);
    }

    @Test
    void theSameHoldsForAMapWithNoSchemaAlsoWhenGitsOwnKeyIsGoneAlready(Scene scene) {
        String group = scene.name() + ".example.com";
        scene.cluster().installCrds(List.of(Docs.crd(group, "Lamp")));
        Doc whole = resource(group + "/v1", "Lamp", "whole");
        Doc edited = whole.named("edited");
        AppProbe app = scene.deploy(
                Steps.withoutSelfHeal(scene.application()),
                Scene.files(whole.set("spec.git", 1), edited.set("spec.git", 1)));
        scene.live("Lamp." + group, "whole").edit("spec: {own: 1}");
        scene.live("Lamp." + group, "edited").edit("spec: {own: 1, git: null}");

        app.synced(scene.push(whole, edited));
        app.synced(scene.push(whole.label("again", "1"), edited.label("again", "1")));

        scene.live("Lamp." + group, "whole").expect("spec", Map.of("own", 1));
        scene.live("Lamp." + group, "edited").expect("spec", Map.of("own", 1));
    }

    @Test
    void replicasThatLeaveGitStayAsTheAutoscalerSetThemAndAreNoLongerGits(Scene scene) {
        AppProbe app = scene.deploy(Steps.withoutSelfHeal(scene.application()), Scene.files(deployment("web")));
        scene.cluster().kubectl("-n", scene.name(), "scale", "deployment/web", "--replicas=2");

        app.synced(scene.push(deployment("web").without("spec.replicas")));
        Probe live = scene.live("Deployment", "web").expect("spec.replicas", 2);

        live.set("spec.replicas", 3);
        app.synced(scene.push(deployment("web", "web:2").without("spec.replicas")));
        live.expect("spec.replicas", 3);
    }

    @Test
    void aHandEditThatGitAdoptsGoesWhenGitDropsIt(Scene scene) {
        Doc[] plain = {
            configMap("small"), configMap("large", "x".repeat(300_000)), secret("keys", Map.of("key", "hunter2"))
        };
        AppProbe app = scene.deploy(plain);
        List<Probe> live =
                Stream.of(plain).map(doc -> scene.live(doc.kind(), doc.name())).toList();
        live.forEach(object -> object.set("data.debug", "MQ=="));

        app.synced(scene.push(
                Stream.of(plain).map(doc -> doc.set("data.debug", "MQ==")).toArray(Doc[]::new)));
        app.synced(scene.push(plain));

        assertThat(live).allSatisfy(object -> assertThat(object.get("data").propertyNames())
                .containsExactly("key"));
    }

    @Test
    void aSyncByHandRecordsAnAdoptedEditAndResetsNothing(Scene scene) {
        Doc replaced = configMap("a").argo("sync-options", "Replace=true");
        scene.repo().commit(Scene.files(replaced));
        AppProbe app = scene.create(scene.application().manual()).sync().synced();
        Probe live = scene.live("ConfigMap", "a");
        live.edit("data: {debug: '1', foreign: kept}");

        app.expect("status.sync.revision", scene.push(replaced.set("data.debug", "1")))
                .syncStatus("OutOfSync");
        app.sync().synced();
        live.expect("data.foreign", "kept");

        app.expect("status.sync.revision", scene.push(replaced)).syncStatus("OutOfSync");
    }

    @Test
    void anEditThatGitAdoptedBeforePlumbCameIsNoReasonToWrite(Scene scene) {
        Doc applied = configMap("a").argo("tracking-id", scene.name() + ":/ConfigMap:" + scene.name() + "/a");
        scene.cluster()
                .kubectl(
                        "-n",
                        scene.name(),
                        "apply",
                        "--field-manager=argocd-controller",
                        "-f",
                        scene.file("a.yaml", applied).toString());
        scene.live("ConfigMap", "a").set("data.debug", "1");
        String version = scene.live("ConfigMap", "a").version();
        scene.repo().commit(Scene.files(configMap("a").set("data.debug", "1")));

        scene.create(scene.application()).syncStatus("Synced").refresh();

        assertThat(scene.live("ConfigMap", "a").version()).isEqualTo(version);
    }

    @Test
    void applicationsThatShareANamespaceKeepEachOthersLabels(Scene scene) {
        String home = scene.name() + "-home";
        Doc namespace = Steps.namespace(home).label("tier", "guarded");
        AppProbe base = scene.deploy(
                Steps.withoutSelfHeal(scene.application("base")),
                Map.of(
                        "base/ns.yaml",
                        namespace.label("mesh", "joined"),
                        "shop/a.yaml",
                        configMap("shop"),
                        "blog/a.yaml",
                        configMap("blog")));
        scene.create(tenant(scene, "shop", home).set(LABELS, Map.of("mesh", "joined", "shop", "1", "tier", "open")))
                .synced();
        scene.create(tenant(scene, "blog", home).set(LABELS, Map.of("blog", "1")))
                .synced();

        base.synced(scene.push(Map.of("base/ns.yaml", namespace)));
        scene.create(tenant(scene, "shop", home).set(LABELS, Map.of("mesh", "joined", "tier", "open")));

        scene.live("Namespace", home)
                .expect(
                        "metadata.labels",
                        Map.of("kubernetes.io/metadata.name", home, "tier", "guarded", "mesh", "joined", "blog", "1"));
        base.refresh().syncStatus("Synced");
    }

    @Test
    void namespaceLabelsThatArgoCdAppliedAreTakenOverOnceTheyChange(Scene scene) {
        String home = scene.name() + "-home";
        Probe namespace = scene.live("Namespace", home);
        scene.kube()
                .apply(
                        ApiType.NAMESPACE,
                        Steps.namespace(home).label("old", "1").get(),
                        Writer.AS_PLUMB);
        String version = namespace.version();
        scene.deploy(
                tenant(scene, "shop", home).set(LABELS, Map.of("old", "1")), Map.of("shop/a.yaml", configMap("a")));
        assertThat(namespace.version()).isEqualTo(version);

        scene.create(tenant(scene, "shop", home).set(LABELS, Map.of("new", "1")));

        namespace.expect("metadata.labels", Map.of("kubernetes.io/metadata.name", home, "new", "1"));
    }

    @Test
    void labelsThatArgoCdAppliedForAnotherApplicationAreNotTakenOver(Scene scene) {
        String home = scene.name() + "-home";
        scene.kube()
                .apply(
                        ApiType.NAMESPACE,
                        Steps.namespace(home).label("shop", "1").get(),
                        Writer.AS_PLUMB);
        scene.deploy(
                tenant(scene, "shop", home).set(LABELS, Map.of("shop", "1")),
                Map.of("shop/a.yaml", configMap("shop"), "blog/a.yaml", configMap("blog")));

        scene.create(tenant(scene, "blog", home).set(LABELS, Map.of("blog", "1")))
                .synced();

        assertThat(scene.live("Namespace", home).text("metadata.labels.shop")).isEqualTo("1");
    }

    @Test
    void aRecordFromBeforeAnObjectOutgrewItGivesWayToTheOutline(Scene scene) {
        scene.cluster()
                .kubectl(
                        "-n",
                        scene.name(),
                        "apply",
                        "-f",
                        scene.file("a.yaml", configMap("a")).toString());

        scene.deploy(configMap("a").set("data.big", "x".repeat(300_000)));

        assertThat(LastApplied.of(scene.live("ConfigMap", "a").get())
                        .path("data")
                        .has("big"))
                .isTrue();
    }

    private static Doc tenant(Scene scene, String path, String namespace) {
        return scene.application(path)
                .named(scene.name() + "-" + path)
                .set("spec.destination.namespace", namespace)
                .syncOptions("CreateNamespace=true");
    }

    @Test
    void aWebhooksStampsAreNoDifferenceAndHideNone(Scene scene) throws IOException {
        MutatingWebhook.install(scene, "CREATE, UPDATE", () -> """
                - {op: add, path: /spec/template/metadata/labels/admitted, value: '%1$s'}
                - {op: add, path: /spec/template/spec/containers/0/env/-, value: {name: 'AT_%1$s'}}
                """.formatted(UUID.randomUUID()));
        Doc web = deployment("web")
                .set("spec.replicas", 0)
                .set(MAIN + ".env", List.of(Map.of("name", "A", "value", "1")))
                .set(MAIN + ".resources.requests.cpu", "0.5");
        AppProbe app = scene.deploy(Steps.withoutSelfHeal(scene.application()), Scene.files(web));
        assertThat(scene.live("Deployment", "web")
                        .set("metadata.labels.touched", "1")
                        .toString())
                .contains("admitted");
        assertThat(scene.cli("app", "diff", scene.name()).out()).doesNotContain("admitted");
        app.refresh().syncStatus("Synced");

        scene.cluster().kubectl("-n", scene.name(), "set", "env", "deployment/web", "A=edited");

        app.syncStatus("OutOfSync");
    }

    @Test
    void anObjectMovesToAnApiVersionWithADefaultThatTheOldOneLacks(Scene scene) {
        String group = scene.name() + ".example.com";
        scene.cluster().installCrds(List.of(Docs.crd(group, "Gate").with("""
        spec:
          versions:
          - {name: v1, served: true, storage: false, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object,
              properties: {port: {type: string}, note: {type: string}, own: {type: string}}}}}}}
          - {name: v2, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object,
              properties: {port: {type: string}, note: {type: string}, own: {type: string}, policy: {type: string, default: closed}}}}}}}
        """)));
        Doc old = resource(group + "/v1", "Gate", "front");
        AppProbe app = scene.deploy(old.with("spec: {port: one, note: dropped}"));
        scene.apply(old.set("spec.own", "kept"));
        Doc moved = old.set("apiVersion", group + "/v2");

        app.synced(scene.push(moved.set("spec.port", "two")));
        app.synced(scene.push(moved.set("spec.port", "three")));

        scene.live("Gate." + group, "front").expect("spec", Map.of("port", "three", "own", "kept", "policy", "closed"));
    }

    @Test
    void driftNamesOnlyWhatWasEditedAndNotWhatAWaitingCommitChanges(Scene scene) {
        scene.repo().commit(Scene.files(configMap("a").set("data.other", "1")));
        AppProbe app = scene.create(scene.application().manual()).sync().synced();
        scene.push(configMap("a", "waiting").set("data.other", "1"));
        app.syncStatus("OutOfSync");

        scene.live("ConfigMap", "a").set("data.other", "edited");

        assertThat(scene.cli("app", "diff", scene.name()).out())
                .contains("data.other changed by someone")
                .doesNotContain("data.key");
    }

    @Test
    void valuesDrawnTogetherStayTogetherAcrossARestart(Scene shared) {
        Scene scene = shared.isolated();
        scene.engine().start();
        AppProbe app = scene.deploy(
                Map.of("Chart.yaml", "{apiVersion: v2, name: db, version: 1.0.0}", "templates/all.yaml", """
        {{ $password := randAlphaNum 16 }}
        {apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {password: "{{ $password }}"}}
        ---
        {apiVersion: v1, kind: ConfigMap, metadata: {name: client}, data: {sum: "{{ sha256sum $password }}"}}
        ---
        apiVersion: v1
        kind: Secret
        metadata: {name: migrate, annotations: {helm.sh/hook: pre-upgrade}}
        stringData: {url: "db://admin:{{ $password }}@db"}
        """));
        Probe db = scene.live("Secret", "db");
        String encoded = db.text("data.password");
        String password = new String(Base64.getDecoder().decode(encoded), StandardCharsets.UTF_8);

        scene.engine().close();
        scene.live("ConfigMap", "client").delete().gone();
        scene.live("Secret", "migrate").delete().gone();
        scene.engine().start();
        scene.live("ConfigMap", "client").expect("data.sum", Digests.sha256(password));

        app.sync().synced();
        assertThat(Base64.getDecoder().decode(scene.live("Secret", "migrate").text("data.url")))
                .asString()
                .isEqualTo("db://admin:" + password + "@db");

        db.delete();
        db.expect("data.password", encoded);
    }

    @Test
    void aCertificateThatIsLostUnseenIsRenewedWithItsBundleAndNothingElse(Scene shared) {
        Scene scene = shared.isolated();
        scene.engine().start();
        scene.deploy(Map.of("Chart.yaml", "{apiVersion: v2, name: tls, version: 1.0.0}", "templates/all.yaml", """
        {{ $ca := genCA "authority" 1 }}
        {apiVersion: v1, kind: Secret, metadata: {name: tls}, data: {ca: "{{ b64enc $ca.Cert }}", key: "{{ b64enc $ca.Key }}"}}
        ---
        {apiVersion: v1, kind: ConfigMap, metadata: {name: client}, data: {bundle: "{{ b64enc $ca.Cert }}"}}
        ---
        {apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {password: "{{ randAlphaNum 16 }}"}}
        """));
        Probe tls = scene.live("Secret", "tls");
        String lost = tls.text("data.ca");
        String version = scene.live("Secret", "db").version();

        scene.engine().close();
        tls.delete().gone();
        scene.engine().start();

        String renewed = tls.appears().text("data.ca");
        assertThat(renewed).isNotEqualTo(lost);
        scene.live("ConfigMap", "client").expect("data.bundle", renewed);
        scene.app().synced();
        assertThat(scene.live("Secret", "db").version()).isEqualTo(version);
    }
}
