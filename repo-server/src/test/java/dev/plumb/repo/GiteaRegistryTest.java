package dev.plumb.repo;

import static dev.plumb.repo.Rig.chartFile;
import static dev.plumb.repo.Rig.configMap;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.plumb.api.json.Json;
import dev.plumb.api.repository.Repositories;
import dev.plumb.api.source.Freshness;
import dev.plumb.api.source.RepoQuery;
import dev.plumb.api.source.RepoRefs;
import dev.plumb.api.text.Digests;
import dev.plumb.api.yaml.Yaml;
import dev.plumb.sandbox.gitea.Gitea;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.node.ObjectNode;

/** Charts and artifacts from a private organisation on a real Gitea. */
class GiteaRegistryTest {
    private static final String CHART = "application/vnd.cncf.helm.chart.content.v1.tar+gzip";
    private static final String TAR = "application/vnd.oci.image.layer.v1.tar+gzip";
    private static Gitea gitea;
    private static String charts;
    private static String registry;

    @RegisterExtension
    final Rig rig = new Rig();

    @BeforeAll
    static void createOrganisation() {
        gitea = Gitea.shared();
        gitea.post("/orgs", Json.object().put("username", "packages").put("visibility", "private"));
        charts = gitea.url() + "/api/packages/packages/helm";
        registry = gitea.address() + "/packages";
    }

    @Test
    void aChartFollowsItsRangeInAHelmRepository() {
        Stream.of("1.0.0", "1.2.0", "2.0.0").forEach(version -> publish("web", version));
        String source =
                "{repoURL: '" + charts + "/', chart: web, targetRevision: '1.*', helm: {valueFiles: [other.yaml]}}";
        rig.failure(source).contains("authentication required");
        login(Repositories.Kind.REPOSITORY, charts + "/", "name", "shelf");
        assertThat(rig.data(source)).isEqualTo("{'version':'1.2.0','a':'other'}");
        publish("web", "1.3.0");
        assertThat(rig.render(source).revisions()).containsExactly("1.3.0");
        assertThat(rig.data(source.replace("1.*", "1.0.0"))).contains("1.0.0");
        rig.failure(source.replace("1.*", "9.0.0")).contains("no version 9.0.0");
        rig.failure(source.replace("1.*", "9.*")).contains("no version of web matches 9.*");
        rig.failure(source.replace("web", "gone")).contains("no chart named gone");
        assertThat(probe(charts + "/")).succeedsWithin(Duration.ofSeconds(10));
    }

    @Test
    void aChartComesFromAnOciRegistry() {
        push("app", "1.0.0", CHART, Tarball.chart("app", "1.0.0"));
        push("app", "1.1.0_build", CHART, Tarball.chart("app", "1.1.0+build"));
        login(Repositories.Kind.REPOSITORY, registry, "enableOCI", "true");
        String source = "{repoURL: '" + registry + "', chart: app, targetRevision: ^1}";
        assertThat(rig.render(source).revisions()).containsExactly("1.1.0+build");
        assertThat(rig.data(source.replace("^1", "1.0.0"))).isEqualTo("{'version':'1.0.0','a':'default'}");
        assertThat(probe(registry)).succeedsWithin(Duration.ofSeconds(10));
    }

    @Test
    void anOciSourceFollowsItsTagAndReportsTheDigest() {
        String url = "oci://" + registry + "/manifests";
        login(Repositories.Kind.REPOSITORY, url, "type", "oci");
        String first = push("manifests", "1.0.0", TAR, Tarball.of(Map.of("./app/a.yaml", configMap("one"))));
        push("manifests", "stable", TAR, Tarball.of(Map.of("app/a.yaml", configMap("two"))));
        String source = "{repoURL: '" + url + "', path: app, targetRevision: '%s'}";
        assertThat(rig.render(source.formatted("1.x")).revisions()).containsExactly(first);
        assertThat(rig.names(source.formatted(first))).containsExactly("one");
        assertThat(rig.names(source.formatted("stable"))).containsExactly("two");
        push("manifests", "stable", CHART, Tarball.chart("three", "1.0.0"));
        assertThat(rig.names(source.formatted("stable").replace("path: app", "path: .")))
                .containsExactly("three");
        push("manifests", "odd", "text/plain", new byte[] {1});
        rig.failure(source.formatted("odd")).contains("0 of them with content");
    }

    @Test
    void dependenciesAreFetchedWithTheCredentialsThatTheProjectMayUse() {
        publish("cache", "1.0.0");
        push("queue", "2.0.0", CHART, Tarball.chart("queue", "2.0.0"));
        login(Repositories.Kind.REPOSITORY, charts, "name", "shelf");
        login(Repositories.Kind.REPOSITORY, gitea.address(), "enableOCI", "true");
        rig.repo.commit(Map.of(
                "values.yaml",
                "cache: {a: parent}",
                "Chart.yaml",
                chartFile("top", "1.0.0") + """
                dependencies:
                - {name: cache, version: ~1, repository: "@shelf"}
                - {name: queue, version: 2.0.0, repository: "oci://%s"}
                """.formatted(registry)));
        assertThat(rig.names("path: .")).containsExactly("cache", "queue");
        assertThat(rig.data("path: .")).isEqualTo("{'version':'1.0.0','a':'parent'}");
        assertThat(rig.runs()).isOne();

        publish("cache", "1.1.0");
        assertThat(rig.data("path: .")).contains("1.1.0");
        rig.repo.commit("Chart.lock", "dependencies: [{name: cache, version: 1.0.0}, {name: queue, version: 2.0.0}]");
        assertThat(rig.data("path: .")).contains("1.0.0");

        rig.with(Yaml.read(
                "{kind: AppProject, metadata: {name: default}, spec: {sourceRepos: ['" + rig.repo.url() + "']}}",
                "test"));
        rig.failure("path: .").contains("the dependency cache", "shelf");
    }

    @Test
    void aWrongPasswordIsNamedButNotShown() {
        rig.secret(
                Repositories.Kind.REPOSITORY,
                Map.of(
                        "url",
                        registry,
                        "type",
                        "helm",
                        "username",
                        Gitea.USER,
                        "password",
                        "hunter2",
                        "insecureOCIForceHttp",
                        "true"));
        rig.failure("{repoURL: '" + registry + "', chart: app, targetRevision: 1.0.0}")
                .contains("authentication failed")
                .doesNotContain("hunter2");
        assertThat(probe(registry)).failsWithin(Duration.ofSeconds(10));
    }

    private CompletableFuture<RepoRefs> probe(String url) {
        return rig.server.refs(
                new RepoQuery(url, "", "", rig.request().installation(), Freshness.since(Instant.now())));
    }

    private void login(Repositories.Kind kind, String url, String key, String value) {
        Map<String, String> values = new HashMap<>(Map.of(
                "url",
                url,
                "type",
                "helm",
                "username",
                Gitea.USER,
                "password",
                gitea.password(),
                "insecureOCIForceHttp",
                "true"));
        values.put(key, value);
        rig.secret(kind, values);
    }

    private static void publish(String name, String version) {
        gitea.send("POST", "/api/packages/packages/helm/api/charts", "application/gzip", Tarball.chart(name, version));
    }

    @CanIgnoreReturnValue
    private static String push(String name, String tag, String type, byte[] layer) {
        String manifestType = "application/vnd.oci.image.manifest.v1+json";
        ObjectNode manifest = Json.object().put("schemaVersion", 2).put("mediaType", manifestType);
        manifest.set("config", upload(name, "application/vnd.oci.image.config.v1+json", "{}".getBytes(UTF_8)));
        manifest.putArray("layers").add(upload(name, type, layer));
        gitea.send("PUT", "/v2/packages/" + name + "/manifests/" + tag, manifestType, Json.bytes(manifest));
        return "sha256:" + Digests.sha256(Json.bytes(manifest));
    }

    private static ObjectNode upload(String name, String type, byte[] blob) {
        String digest = "sha256:" + Digests.sha256(blob);
        gitea.send(
                "POST", "/v2/packages/" + name + "/blobs/uploads?digest=" + digest, "application/octet-stream", blob);
        return Json.object().put("mediaType", type).put("digest", digest).put("size", blob.length);
    }
}
