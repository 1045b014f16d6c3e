package dev.plumb.e2e.sync;

import static dev.plumb.e2e.Docs.configMap;
import static dev.plumb.e2e.Docs.job;
import static dev.plumb.e2e.Docs.project;
import static dev.plumb.e2e.Docs.resource;
import static dev.plumb.e2e.Docs.service;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.model.Names;
import dev.plumb.e2e.AppProbe;
import dev.plumb.e2e.LabTest;
import dev.plumb.e2e.Probe;
import dev.plumb.e2e.Scene;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@LabTest
class SettingsTest {
    private static final String PARAMETERS = "argocd-cmd-params-cm";

    private static Scene started(Scene shared, Map<String, String> settings, Map<String, String> parameters) {
        Scene scene = shared.isolated();
        scene.settings(settings);
        scene.settings(PARAMETERS, parameters);
        scene.engine().start();
        return scene;
    }

    @ParameterizedTest
    @ValueSource(strings = {"label", "annotation+label"})
    void labelTrackingPrunesOnlyWhatWasApplied(String method, Scene shared) {
        Scene scene = started(shared, Map.of("application.resourceTrackingMethod", method), Map.of());
        AppProbe app = scene.deploy(configMap("a"), configMap("b"));
        assertThat(scene.live("ConfigMap", "a")
                        .get("metadata.labels")
                        .path("app.kubernetes.io/instance")
                        .asString())
                .isEqualTo(scene.name());
        scene.apply(configMap("inherited").label("app.kubernetes.io/instance", scene.name()));

        app.synced(scene.pushWithout(configMap("b")));

        assertThat(scene.versions("ConfigMap"))
                .containsKey("ConfigMap/inherited")
                .doesNotContainKey("ConfigMap/b");
    }

    @Test
    void pollingSystemWideRulesAndLuaFollowTheSettingsWithoutARestart(Scene shared) {
        Scene scene = started(shared, Map.of(), Map.of());
        AppProbe app = scene.deploy(configMap("a"));

        scene.settings(Map.of(
                "repo.server.timeout",
                "300ms",
                "resource.customizations.ignoreDifferences.all",
                "jsonPointers: [/data/free]",
                "resource.customizations.health.ConfigMap",
                "return {status = 'Suspended', message = obj.data.key}"));

        app.health("Suspended")
                .synced(scene.repo().commit(Scene.files(configMap("a", "polled").set("data.free", "git"))));
        scene.live("ConfigMap", "a")
                .edit(
                        "{data: {free: edited}, metadata: {annotations: {argocd.argoproj.io/ignore-healthcheck: 'true'}}}");
        app.healthy().syncStatus("Synced");
        assertThat(scene.live("ConfigMap", "a").text("data.free")).isEqualTo("edited");
    }

    @Test
    void aSyncTimesOut(Scene shared) {
        Scene scene = started(shared, Map.of(), Map.of("controller.sync.timeout.seconds", "2"));
        scene.repo().commit(Scene.files(job("migrate", "task:never").argo("hook", "PreSync"), configMap("a")));

        assertThat(scene.create(scene.application()).phase("Failed")).contains("controller.sync.timeout.seconds");
        scene.live("Job", "migrate").gone();
    }

    @Test
    void anApplicationInAnotherNamespaceNeedsBothLists(Scene shared) {
        Scene scene = started(shared, Map.of(), Map.of());
        scene.repo().commit(Scene.files(configMap("a")));
        scene.install(project("team"));
        Probe app = scene.apply(scene.application().in(scene.name()).set("spec.project", "team"));

        scene.settings(PARAMETERS, Map.of("application.namespaces", scene.name()));
        app.expect("status.conditions.0.type", "UnknownError");
        scene.install(project("team").set("spec.sourceNamespaces", List.of(scene.name())));

        assertThat(scene.live("ConfigMap", "a")
                        .appears()
                        .get("metadata.annotations")
                        .path(Names.TRACKING_ID)
                        .asString())
                .startsWith(scene.name() + "_" + scene.name() + ":");
    }

    @Test
    void writesAreMadeAsTheProjectsServiceAccount(Scene shared) {
        Scene scene = started(shared, Map.of("application.sync.impersonation.enabled", "true"), Map.of());
        scene.apply(resource("rbac.authorization.k8s.io/v1", "Role", "deployer")
                .with("rules: [{apiGroups: [''], resources: [configmaps], verbs: ['*']}]"));
        scene.apply(
                resource("rbac.authorization.k8s.io/v1", "RoleBinding", "deployer")
                        .with(
                                "{roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: deployer}, subjects: [{kind: ServiceAccount, name: deployer}]}"));
        scene.repo().commit(Scene.files(configMap("a"), service("web")));
        scene.install(project("team"));
        AppProbe app = scene.create(scene.application().manual().set("spec.project", "team"));
        assertThat(app.sync().phase("Error")).contains("failed to find a matching service account");

        scene.install(
                project("team")
                        .with(
                                "spec: {destinationServiceAccounts: [{server: '*', namespace: '*', defaultServiceAccount: deployer}]}"));

        assertThat(app.refresh().sync().phase("Failed"))
                .contains("system:serviceaccount:" + scene.name() + ":deployer", "services");
        assertThat(scene.live("ConfigMap", "a").exists()).isTrue();
    }
}
