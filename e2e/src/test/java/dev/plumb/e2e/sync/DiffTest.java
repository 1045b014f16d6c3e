package dev.plumb.e2e.sync;

import static dev.plumb.e2e.Docs.configMap;
import static dev.plumb.e2e.Docs.deployment;
import static dev.plumb.e2e.Docs.project;
import static dev.plumb.e2e.Docs.resource;
import static dev.plumb.e2e.Docs.service;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.json.Json;
import dev.plumb.api.model.Names;
import dev.plumb.e2e.AppProbe;
import dev.plumb.e2e.Doc;
import dev.plumb.e2e.LabTest;
import dev.plumb.e2e.Probe;
import dev.plumb.e2e.Scene;
import dev.plumb.e2e.Wait;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@LabTest
class DiffTest {
    private static final String MAIN = "spec.template.spec.containers.0";

    @Test
    void defaultsQuantitiesAndControllersCauseNoLastingDifference(Scene scene) {
        Doc stateful = deployment("db").set("kind", "StatefulSet").with("""
        spec:
          serviceName: db
          replicas: 0
          volumeClaimTemplates: [{metadata: {name: data, creationTimestamp: null}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1024Mi}}}}]
        """);
        Doc aggregated = resource("rbac.authorization.k8s.io/v1", "ClusterRole", scene.name())
                .with(
                        "{rules: [], aggregationRule: {clusterRoleSelectors: [{matchLabels: {rbac.authorization.k8s.io/aggregate-to-view: 'true'}}]}}");
        Doc sized = deployment("web")
                .set(MAIN + ".resources.requests", Map.of("cpu", 0.5, "memory", "2048Mi"))
                .set("spec.template.spec.hostNetwork", false);
        AppProbe app = scene.deploy(stateful, aggregated, sized).healthy();
        Map<String, String> before = scene.versions("Deployment");

        app.refresh().sync().synced();

        assertThat(app.get("status.operationState.syncResult.resources").findValuesAsString("message"))
                .hasSize(3)
                .allMatch(message -> message.endsWith("unchanged"));
        assertThat(scene.versions("Deployment")).isEqualTo(before);
    }

    @Test
    void aConvergedApplicationIsNotWrittenWhenOthersAddFields(Scene scene) {
        AppProbe app = scene.deploy(configMap("a")).healthy();
        String version = app.version();

        scene.live("ConfigMap", "a").set("metadata.labels.added", "elsewhere");

        Wait.stays(Steps.A_WHILE, () -> assertThat(app.version()).isEqualTo(version));
    }

    @Test
    void aKeyAddedToAnAtomicMapHeals(Scene scene) {
        scene.deploy(service("web"));
        scene.live("Service", "web").set("spec.selector.extra", "1");
        scene.live("Service", "web").expect("spec.selector", Map.of("app", "web"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jsonPointers: [/spec/replicas]",
                "jqPathExpressions: [.spec.replicas]",
                "managedFieldsManagers: [someone]"
            })
    void anIgnoredFieldIsNoDriftAndSurvivesASyncThatRespectsIt(String rule, Scene scene) {
        AppProbe app = scene.deploy(
                scene.application()
                        .syncOptions("RespectIgnoreDifferences=true")
                        .with("spec: {ignoreDifferences: [{group: apps, kind: Deployment, " + rule + "}]}"),
                Scene.files(deployment("web")));
        Probe live = scene.live("Deployment", "web");
        live.set("spec.replicas", 2);
        live.expect("status.availableReplicas", 2);

        for (String image : List.of("web:2", "web:3")) {
            app.synced(scene.push(deployment("web", image)));
            live.expect(MAIN + ".image", image).expect("spec.replicas", 2);
        }
    }

    @Test
    void anObjectOfAnotherApplicationIsFlaggedAndCanFailTheSync(Scene scene) {
        scene.deploy(configMap("a"));
        AppProbe second =
                scene.create(scene.application().named(scene.name() + "-second").manual());

        assertThat(second.condition("SharedResourceWarning")).contains("ConfigMap/a");
        assertThat(second.sync("syncOptions: [FailOnSharedResource=true]").phase("Failed"))
                .contains("Shared resource");
    }

    @Test
    void repeatedExcludedAndMisspeltThingsGiveWarnings(Scene scene) {
        AppProbe app = scene.deploy(
                scene.application().syncOptions("Prunelast=true"),
                Map.of(
                        "a.yaml",
                        configMap("a", "first"),
                        "b.yaml",
                        configMap("a", "last"),
                        "c.yaml",
                        resource("coordination.k8s.io/v1", "Lease", "lock")));

        scene.live("ConfigMap", "a").expect("data.key", "last");
        assertThat(app.condition("RepeatedResourceWarning")).contains("2 times", "b.yaml");
        assertThat(app.condition("ExcludedResourceWarning")).contains("Lease");
        assertThat(app.condition("SyncOptionWarning")).contains("Prunelast=true");
    }

    @Test
    void orphansAreCountedButNeverDeleted(Scene scene) {
        scene.install(project(scene.name())
                .with("spec: {orphanedResources: {warn: true, ignore: [{kind: ConfigMap, name: 'known-*'}]}}"));
        scene.apply(configMap("stray"));
        scene.apply(configMap("known-one"));

        AppProbe app = scene.deploy(
                scene.application().set("spec.project", scene.name()), Scene.files(configMap("a"), service("web")));

        assertThat(app.condition("OrphanedResourceWarning")).isEqualTo("Application has 1 orphaned resources");
        assertThat(scene.live("ConfigMap", "stray").exists()).isTrue();
    }

    @Test
    void aCommitForSomeoneElseOnlyMovesTheRevision(Scene scene) {
        AppProbe app =
                scene.deploy(Steps.withoutSelfHeal(scene.application("mine")), Map.of("mine/a.yaml", configMap("a")));
        scene.live("ConfigMap", "a").set("data.key", "edited");
        app.syncStatus("OutOfSync");

        app.expect("status.sync.revision", scene.push(Map.of("theirs/b.yaml", configMap("b"))));

        Wait.stays(Steps.A_WHILE, () -> assertThat(scene.live("ConfigMap", "a").text("data.key"))
                .isEqualTo("edited"));
    }

    @Test
    void aChartsRandomValuesStayUntilItsInputsChange(Scene scene) {
        String template =
                "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData: {password: {{ randAlphaNum 16 | quote }}, user: %s}\n";
        AppProbe app = scene.deploy(Map.of(
                "Chart.yaml",
                "{apiVersion: v2, name: db, version: 1.0.0}",
                "templates/db.yaml",
                template.formatted("one")));
        Probe live = scene.live("Secret", "db");
        String password = live.text("data.password");

        app.edit("metadata: {annotations: {argocd.argoproj.io/refresh: hard}}");
        app.await("the hard refresh", stored -> !Json.at(stored, "metadata", "annotations")
                .has(Names.REFRESH));
        live.set("data.user", "eA==");
        live.expect("data.user", "b25l");
        assertThat(live.text("data.password")).isEqualTo(password);

        app.synced(scene.push(Map.of("templates/db.yaml", template.formatted("two"))));
        assertThat(live.text("data.password")).isNotEqualTo(password);
    }
}
