package dev.plumb.e2e.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.config.Installation;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.Names;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.repository.Repositories;
import dev.plumb.api.repository.Repository;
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
        admin.send(
                        "PUT",
                        url,
                        Map.of(
                                "username",
                                "ci",
                                "proxy",
                                scene.closeLater(new Receiver()).url()))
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
        Doc copied = cluster.set(
                "annotations", Map.of("kapp.k14s.io/original", cluster.get().toString(), "owner", "ops"));
        admin.post("/clusters", copied.get()).ok();
        assertThat(admin.post("/clusters", copied.get()).ok().path("annotations"))
                .hasToString("{\"owner\":\"ops\"}");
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

        assertThat(admin.send(
                                "PUT",
                                url,
                                Doc.of(shown.ok())
                                        .set("config.tlsClientConfig.insecure", true)
                                        .get())
                        .is(400)
                        .text())
                .contains("Send them again");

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

    @Test
    void sharedCredentialsFollowNoMembersProxyAndNoOtherSpellingOfADeniedRepository(Scene outer) {
        Scene scene = outer.isolated();
        String repo = scene.repo().url();
        String url = "/repositories/" + Parameters.encode(repo);
        Api.grant(
                scene,
                "p, dev, repositories, *, default/*, allow\np, guest, repositories, get, *, allow\np, guest, repositories, get, "
                        + repo + ", deny",
                "dev",
                "guest");
        scene.repo().commit(Scene.files(Docs.configMap("a")));
        scene.repo().requirePassword("ci", "right-password");
        scene.engine().start();
        Api admin = Api.account(scene, "admin");
        Api dev = Api.account(scene, "dev");
        String proxy = scene.closeLater(new Receiver()).url();
        admin.post("/repocreds", Map.of("url", repo, "username", "ci", "password", "right-password"))
                .ok();

        dev.post("/repositories", Map.of("repo", repo, "project", "default", "proxy", proxy))
                .is(403);
        dev.post("/repositories", Map.of("repo", repo, "project", "default")).ok();
        dev.send("PUT", url, Map.of("project", "default", "proxy", proxy)).is(403);
        dev.send("PUT", url, Map.of("project", "default", "insecure", true)).is(403);
        dev.send("PUT", url, Map.of("project", "default", "proxy", proxy, "username", "own"))
                .ok();
        dev.send("PUT", url, Map.of("project", "default", "proxy", proxy)).is(403);
        dev.delete(url).ok();

        admin.post("/repositories", Map.of("repo", repo)).ok();
        String respelt = repo.endsWith(".git") ? repo.substring(0, repo.length() - ".git".length()) : repo + ".git";
        Api.account(scene, "guest")
                .get("/repositories/" + Parameters.encode(respelt) + "/refs")
                .is(403);

        String guarded = proxy.replace("://", "://user:proxy-password@");
        JsonNode shown = admin.send("PUT", url, Map.of("proxy", guarded)).ok();
        assertThat(shown.toString()).doesNotContain("proxy-password");
        admin.send("PUT", url, shown).ok();
        String secret = ObjectName.of(
                        Repositories.toSecret(Repository.anonymous(repo), Repositories.Kind.REPOSITORY, ""))
                .name();
        assertThat(Installation.Data.of(scene.control("Secret", secret).get()).get("proxy"))
                .isEqualTo(guarded);
    }

    @Test
    void aDestinationTakesTheRightToEveryClusterThatItNames(Scene outer) {
        Scene scene = outer.isolated();
        String ours = scene.cluster().plane().server();
        Api.grant(scene, "p, dev, projects, *, team, allow\np, dev, clusters, update, " + ours + ", allow", "dev");
        scene.engine().start();
        Api.account(scene, "admin").post("/clusters", clusterOf(scene)).ok();
        Api dev = Api.account(scene, "dev");
        Doc project = Docs.resource("argoproj.io/v1alpha1", "AppProject", "team");
        dev.post("/projects", Map.of("project", project.get())).ok();

        Map.of("in-cluster", 403, "*", 403, "outer", 200).forEach((name, status) -> dev.send(
                        "PUT",
                        "/projects/team",
                        Map.of(
                                "project",
                                project.set(
                                                "spec.destinations",
                                                List.of(Map.of("server", ours, "name", name, "namespace", "*")))
                                        .get()))
                .is(status));
    }
}
