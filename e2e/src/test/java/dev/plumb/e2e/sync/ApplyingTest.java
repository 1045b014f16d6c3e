package dev.plumb.e2e.sync;

import static dev.plumb.e2e.Docs.configMap;
import static dev.plumb.e2e.Docs.deployment;
import static dev.plumb.e2e.Docs.job;
import static dev.plumb.e2e.Docs.secret;
import static dev.plumb.e2e.Docs.service;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.model.Names;
import dev.plumb.e2e.AppProbe;
import dev.plumb.e2e.Doc;
import dev.plumb.e2e.LabTest;
import dev.plumb.e2e.Probe;
import dev.plumb.e2e.Scene;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

@LabTest
class ApplyingTest {
    private static final String MAIN = "spec.template.spec.containers.0";

    @Test
    void aFieldThatLeftGitGoesWhoeverOwnsIt(Scene scene) {
        AppProbe app = scene.deploy(
                Steps.withoutSelfHeal(scene.application()),
                Scene.files(configMap("a").set("data.dropped", "1").label("tier", "web")));
        Probe live = scene.live("ConfigMap", "a");
        live.edit("{data: {dropped: edited, foreign: kept}, metadata: {labels: {tier: edited, foreign: kept}}}");

        app.synced(scene.push(configMap("a")));

        live.expect("data", Map.of("key", "value", "foreign", "kept"))
                .expect("metadata.labels", Map.of("foreign", "kept"));
    }

    @Test
    void aListItemThatLeftGitGoesAndAnInjectedOneStays(Scene scene) {
        Doc web = deployment("web")
                .set(MAIN + ".env", List.of(Map.of("name", "A", "value", "1"), Map.of("name", "B", "value", "2")));
        AppProbe app = scene.deploy(Steps.withoutSelfHeal(scene.application()), Scene.files(web));
        scene.cluster().kubectl("-n", scene.name(), "set", "env", "deployment/web", "B=edited", "INJECTED=yes");

        app.synced(scene.push(web.set(MAIN + ".env", List.of(Map.of("name", "A", "value", "1")))));

        assertThat(scene.live("Deployment", "web").get(MAIN + ".env").findValuesAsString("name"))
                .containsExactly("A", "INJECTED");
    }

    @Test
    void kubectlCanStillRemoveAFieldThatPlumbApplied(Scene scene) {
        scene.deploy(
                Steps.withoutSelfHeal(scene.application()),
                Scene.files(configMap("a").set("data.dropped", "1")));

        scene.cluster()
                .kubectl(
                        "-n",
                        scene.name(),
                        "apply",
                        "-f",
                        scene.file("a.yaml", configMap("a")).toString());

        scene.live("ConfigMap", "a").expect("data", Map.of("key", "value"));
    }

    @Test
    void takingOverWritesNothingUntilAnObjectDiffersAndThenAdoptsIt(Scene scene) {
        Doc settings = configMap("a").set("data.dropped", "1");
        for (Doc object : List.of(settings, deployment("web"))) {
            String id = scene.name() + ":" + (object.kind().equals("Deployment") ? "apps" : "") + "/" + object.kind()
                    + ":" + scene.name() + "/" + object.name();
            scene.cluster()
                    .kubectl(
                            "-n",
                            scene.name(),
                            "apply",
                            "--field-manager=argocd-controller",
                            "-f",
                            scene.file(object.name() + ".yaml", object.argo("tracking-id", id))
                                    .toString());
        }
        scene.live("Deployment", "web").expect("status.availableReplicas", 1);
        Map<String, String> before = scene.versions("ConfigMap", "Deployment");
        scene.repo().commit(Scene.files(settings, deployment("web")));

        AppProbe app =
                scene.create(scene.application()).syncStatus("Synced").sync().synced();
        assertThat(scene.versions("ConfigMap", "Deployment")).containsAllEntriesOf(before);

        app.synced(scene.push(configMap("a")));
        Probe live = scene.live("ConfigMap", "a").expect("data", Map.of("key", "value"));
        assertThat(live.get("metadata.managedFields").findValuesAsString("operation"))
                .containsExactly("Apply");
    }

    @Test
    void aKeyRemovedFromStringDataGoesAndNoValueIsRecorded(Scene scene) {
        AppProbe app = scene.deploy(secret("key", Map.of("kept", "hunter2", "dropped", "swordfish")));

        app.synced(scene.push(secret("key", Map.of("kept", "hunter2"))));

        Probe live = scene.live("Secret", "key").expect("data", Map.of("kept", "aHVudGVyMg=="));
        assertThat(live.get("metadata").toString() + app.get()).doesNotContain("hunter2", "aHVudGVyMg");
    }

    @Test
    void theStrategyCanChangeToRecreate(Scene scene) {
        AppProbe app = scene.deploy(deployment("web"));

        app.synced(scene.push(deployment("web").set("spec.strategy.type", "Recreate")));

        scene.live("Deployment", "web").expect("spec.strategy", Map.of("type", "Recreate"));
    }

    @Test
    void aHandEditedProbeHandlerAndNamedPortHeal(Scene scene) {
        scene.deploy(
                deployment("web").set(MAIN + ".livenessProbe", Map.of("httpGet", Map.of("port", 80))),
                service("web").set("spec.ports", List.of(Map.of("name", "http", "port", 80))));

        scene.live("Deployment", "web")
                .edit(
                        "spec: {template: {spec: {containers: [{name: main, image: 'web:1', livenessProbe: {tcpSocket: {port: 81}}}]}}}");
        scene.live("Service", "web").edit("spec: {ports: [{name: http, port: 81}]}");

        scene.live("Deployment", "web")
                .expect(MAIN + ".livenessProbe.httpGet.port", 80)
                .expect(MAIN + ".livenessProbe.tcpSocket", null);
        scene.live("Service", "web").expect("spec.ports.0.port", 80).expect("spec.ports.1", null);
        scene.app().synced();
    }

    @Test
    void repeatedListKeysAndUnknownFieldsSyncWithAWarning(Scene scene) {
        Doc repeated = deployment("twice")
                .set(MAIN + ".env", List.of(Map.of("name", "A", "value", "1"), Map.of("name", "A", "value", "2")));
        Doc misspelt = deployment("typo").set("spec.replikas", 3);
        AppProbe app = scene.deploy(repeated, misspelt);
        assertThat(app.condition("ManifestWarning")).contains("duplicate", "replikas");

        app.synced(scene.push(repeated.set(MAIN + ".image", "web:2"), misspelt.set(MAIN + ".image", "web:2")));

        scene.live("Deployment", "twice").expect(MAIN + ".image", "web:2").expect(MAIN + ".env.1.value", "2");
        scene.live("Deployment", "typo").expect(MAIN + ".image", "web:2");
        app.refresh().syncStatus("Synced");
    }

    @Test
    void aLargeObjectNeedsNoOptionAlsoWhenItWasSmallBefore(Scene scene) {
        AppProbe app = scene.deploy(configMap("a").set("data.dropped", "1"));

        app.synced(scene.push(configMap("a", "x".repeat(400_000))));

        assertThat(scene.live("ConfigMap", "a").get("data").propertyNames()).containsExactly("key");
        assertThat(scene.live("ConfigMap", "a").get("metadata.annotations").has(Names.LAST_APPLIED))
                .isFalse();
    }

    @Test
    void aRefusedChangeIsOutOfSyncWithItsReasonAndWithoutSecretValues(Scene scene) {
        AppProbe app = scene.deploy(
                scene.application().set("spec.syncPolicy.retry.limit", 0),
                Scene.files(secret("key", Map.of("k", "hunter2")).set("immutable", true)));

        scene.push(secret("key", Map.of("k", "swordfish")).set("immutable", true));

        assertThat(app.condition("RejectedChangeWarning")).contains("immutable", "secret-key.yaml");
        assertThat(app.condition("SyncError")).contains("Secret " + scene.name() + "/key");
        assertThat(app.syncStatus("OutOfSync").get().toString()).doesNotContain("swordfish", "c3dvcmRmaXNo");
    }

    @Test
    void forceRecreatesAnImmutableObjectButNeverForAnInvalidOne(Scene scene) {
        Doc task = job("task").argo("sync-options", "Force=true");
        AppProbe app = scene.deploy(scene.application().set("spec.syncPolicy.retry.limit", 0), Scene.files(task));
        app.synced(scene.push(task.set(MAIN + ".image", "task:2")));
        String uid = scene.live("Job", "task").expect(MAIN + ".image", "task:2").text("metadata.uid");

        scene.push(task.set(MAIN + ".name", "NOT_A_NAME"));

        app.phase("Failed");
        assertThat(scene.live("Job", "task").text("metadata.uid")).isEqualTo(uid);
    }

    @Test
    void replaceDropsWhatOthersAdded(Scene scene) {
        Doc replaced = configMap("a").argo("sync-options", "Replace=true");
        AppProbe app = scene.deploy(replaced);
        scene.live("ConfigMap", "a").set("data.foreign", "1");

        app.synced(scene.push(replaced.set("data.key", "new")));

        scene.live("ConfigMap", "a").expect("data", Map.of("key", "new"));
    }
}
