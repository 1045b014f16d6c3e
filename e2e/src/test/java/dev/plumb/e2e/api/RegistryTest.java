package dev.plumb.e2e.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.config.Installation;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.Names;
import dev.plumb.e2e.Doc;
import dev.plumb.e2e.Docs;
import dev.plumb.e2e.LabTest;
import dev.plumb.e2e.Probe;
import dev.plumb.e2e.Scene;
import dev.plumb.sandbox.receiver.Receiver;
import dev.plumb.server.http.Parameters;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@LabTest
class RegistryTest {
    /** The scene's own cluster, by its outer address and with credentials, as the API takes it. */
    static ObjectNode clusterOf(Scene scene) {
        JsonNode secret = scene.cluster().secret("outer").get();
        Map<String, String> values = secret.has("data")
                ? Installation.Data.of(secret).values()
                : Map.of("config", Json.text(secret, "stringData", "config"));
        return Json.object()
                .put("name", "outer")
                .put("server", scene.cluster().plane().server())
                .set("config", Json.parse(values.get("config")));
    }

    @Test
    void aRepositorysCredentialsAreTriedStoredAndNeverShown(Scene scene) {
        Api admin = Api.account(scene, "admin");
        scene.repo()
                .commit(Map.of(
                        "web/Chart.yaml",
                        "name: web",
                        "web/values.yaml",
                        "image: {tag: v1}",
                        "base/kustomization.yaml",
                        ""));
        scene.repo().requirePassword("ci", "right-password");
        String url = "/repositories/" + Parameters.encode(scene.repo().url());
        assertThat(admin.post(
                                "/repositories",
                                Map.of("repo", scene.repo().url(), "username", "ci", "password", "wrong-password"))
                        .is(400)
                        .text())
                .doesNotContain("wrong-password");
        admin.get(url).is(403);
        admin.get(url + "/refs").is(400);
        String created = admin.post(
                        "/repositories",
                        Map.of("repo", scene.repo().url(), "username", "ci", "password", "right-password"))
                .ok()
                .toString();
        admin.send("PUT", url, Map.of("username", "ci", "proxy", "http://127.0.0.1:1"))
                .is(400);
        admin.send("PUT", url, Map.of("username", "ci", "name", "renamed")).ok();
        assertThat(admin.get(url + "?forceRefresh=true").at("connectionState.status"))
                .isEqualTo("Successful");
        assertThat(created + admin.get(url).text() + admin.get("/repositories").text())
                .contains("renamed")
                .doesNotContain("right-password");
        assertThat(admin.get(url + "/refs").at("branches.0")).isEqualTo("main");
        assertThat(admin.get(url + "/apps?appName=a").text())
                .contains("{\"type\":\"Kustomize\",\"path\":\"base\"},{\"type\":\"Helm\",\"path\":\"web\"}");
        assertThat(admin.post(url + "/appdetails", Map.of("appName", "a", "source", Map.of("path", "web")))
                        .at("helm.parameters.0.name"))
                .isEqualTo("image.tag");
        admin.delete(url).ok();
        admin.get(url).is(403);
    }

    @Test
    void aHelmRepositoryListsItsCharts(Scene scene) {
        Receiver host = scene.closeLater(new Receiver());
        host.answer(request -> Receiver.Reply.ok(
                "{apiVersion: v1, entries: {web: [{version: 2.0.0}, {version: 1.0.0}], db: [{version: 0.1.0}]}}"));
        Api admin = Api.account(scene, "admin");
        String url = "/repositories/" + Parameters.encode(host.url());
        admin.post("/repositories", Map.of("repo", host.url(), "type", "helm", "name", "charts"))
                .ok();

        assertThat(admin.get(url + "/helmcharts").ok().path("items")).isEqualTo(Json.parse("""
    [{"name": "db", "versions": ["0.1.0"]}, {"name": "web", "versions": ["2.0.0", "1.0.0"]}]"""));
        admin.delete(url).ok();
    }

    @Test
    void aClusterIsTriedBeforeItIsStoredAndKeepsItsCredentialsThroughAnUpdate(Scene outer) {
        Scene scene = outer.isolated();
        Api.grant(scene, "p, dev, clusters, *, default/*, allow\np, dev, projects, update, default, allow", "dev");
        scene.engine().start();
        Api admin = Api.account(scene, "admin");
        Doc cluster = Doc.of(clusterOf(scene));
        admin.post("/clusters", cluster.without("config.tlsClientConfig").get()).is(400);
        admin.post("/clusters", cluster.get()).ok();
        admin.post("/clusters", cluster.get()).ok();
        String url = "/clusters/outer?id.type=name";
        admin.send(
                        "PUT",
                        url,
                        Doc.of(admin.get(url).ok()).set("labels.tier", "test").get())
                .ok();
        Api.Reply shown = admin.get(url);
        assertThat(List.of(
                        shown.at("labels.tier"),
                        shown.at("connectionState.status"),
                        shown.at("config.tlsClientConfig.insecure")))
                .containsExactly("test", "Successful", "false");
        assertThat(shown.text()).contains("1.34").doesNotContain("bearerToken", "Data");

        Api dev = Api.account(scene, "dev");
        dev.post("/clusters", Map.of("server", Names.IN_CLUSTER_SERVER, "project", "default"))
                .is(403);
        dev.post("/clusters?upsert=true", cluster.set("project", "default").get())
                .is(403);
        Doc project = Doc.of(admin.get("/projects/default").ok()).without("metadata.resourceVersion");
        dev.send(
                        "PUT",
                        "/projects/default",
                        Map.of(
                                "project",
                                project.set("spec.description", "ours").get()))
                .ok();
        dev.send(
                        "PUT",
                        "/projects/default",
                        Map.of(
                                "project",
                                project.set("spec.sourceRepos", List.of("*", "x"))
                                        .get()))
                .is(403);
        admin.delete(url).ok();
        admin.get(url).is(403);
    }

    @Test
    void rotationSwitchesAClusterToANewTokenAndDeletesTheOldOne(Scene outer) {
        Scene scene = outer.isolated();
        scene.apply(Docs.resource("v1", "ServiceAccount", "deployer"));
        scene.apply(Docs.resource("rbac.authorization.k8s.io/v1", "RoleBinding", "deployer")
                .with("""
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
                subjects: [{kind: ServiceAccount, name: deployer}]"""));
        Probe old = scene.apply(Docs.resource("v1", "Secret", "old")
                .set("type", "kubernetes.io/service-account-token")
                .annotate("kubernetes.io/service-account.name", "deployer"));
        String token = Installation.Data.of(
                        old.await("a token", secret -> secret.path("data").has("token")))
                .get("token");
        scene.engine().start();
        Api admin = Api.account(scene, "admin");
        admin.post(
                        "/clusters",
                        Doc.of(clusterOf(scene))
                                .set("config.bearerToken", token)
                                .without("config.tlsClientConfig.certData")
                                .without("config.tlsClientConfig.keyData")
                                .get())
                .ok();
        admin.post("/clusters/outer/rotate-auth?id.type=name", "").ok();
        assertThat(old.exists()).isFalse();
        assertThat(admin.get("/clusters/outer?id.type=name").at("connectionState.status"))
                .isEqualTo("Successful");
    }
}
