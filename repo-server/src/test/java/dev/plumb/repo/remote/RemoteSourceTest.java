package dev.plumb.repo.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plumb.api.cluster.Cluster;
import dev.plumb.api.config.Installation;
import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.model.Source;
import dev.plumb.api.problem.Problem;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.repository.Repositories;
import dev.plumb.api.repository.Repository;
import dev.plumb.api.source.Capabilities;
import dev.plumb.api.source.CommitInfo;
import dev.plumb.api.source.Freshness;
import dev.plumb.api.source.ManifestSource;
import dev.plumb.api.source.RenderRequest;
import dev.plumb.api.source.Rendered;
import dev.plumb.api.source.RepoFiles;
import dev.plumb.api.source.RepoQuery;
import dev.plumb.api.source.RepoRefs;
import dev.plumb.repo.RepoServer;
import dev.plumb.repo.Tarball;
import dev.plumb.repo.git.Setup;
import dev.plumb.repo.render.StoredRenders;
import dev.plumb.sandbox.git.GitHost;
import dev.plumb.sandbox.git.GitRepo;
import java.io.IOException;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManager;
import okhttp3.tls.HandshakeCertificates;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RemoteSourceTest {
    private static final Capabilities CLUSTER = new Capabilities("1.34.0", List.of("v1"));

    @TempDir
    Path folder;

    private final Setup setup = new Setup();
    private final List<RenderRequest> received = new CopyOnWriteArrayList<>();
    private final List<Capabilities> offered = new CopyOnWriteArrayList<>();
    private final List<CompletableFuture<Rendered>> renders = new CopyOnWriteArrayList<>();
    private GitHost host;
    private GitRepo repo;
    private RepoServer engine;
    private SharedKey key;
    private SourceServer server;
    private RemoteSource client;

    @BeforeEach
    void start() {
        engine = RepoServer.open(RepoServer.Options.of(folder.resolve("work")));
        host = GitHost.start(folder.resolve("host"));
        repo = host.repo("shop");
        repo.commit("app/a.yaml", configMap("東京"));
        key = SharedKey.readOrCreate(folder.resolve("key"));
        server = serve(0);
        client = new RemoteSource("127.0.0.1", server.port(), key);
    }

    @AfterEach
    void stop() throws IOException {
        client.close();
        server.close();
        engine.close();
        host.close();
    }

    @Test
    void answersAsTheSourceItselfDoes() {
        RepoQuery query = setup.query(repo.url(), "main");
        Rendered remote = client.render(request()).join();
        Rendered local = engine.render(request()).join();

        assertThat(remote).usingRecursiveComparison().isEqualTo(local);
        assertThat(offered).containsExactly(CLUSTER);
        assertThat(client.commit(query).join()).isEqualTo(engine.commit(query).join());
        assertThat(client.refs(query).join()).isEqualTo(engine.refs(query).join());
        assertThat(client.files(query, path -> true).join())
                .usingRecursiveComparison()
                .isEqualTo(engine.files(query, path -> true).join());
        RepoQuery absent = setup.query(repo.url(), "absent");
        assertThat(problem(client.commit(absent))).isEqualTo(problem(engine.commit(absent)));
    }

    @Test
    void anArchiveStandsInForTheRepositoryAndCannotReachOutsideItself() {
        Rendered rendered = client.renderArchive(request(), Tarball.of(Map.of("app/a.yaml", configMap("uploaded"))))
                .join();

        assertThat(rendered.manifests()).singleElement().satisfies(manifest -> assertThat(
                        new String(manifest.json(), UTF_8))
                .contains("uploaded"));
        assertThat(problem(client.renderArchive(request(), Tarball.of(Map.of("../a.yaml", ""))))
                        .toString())
                .contains("leads outside");
        assertThat(problem(client.renderArchive(request(), new byte[] {1, 2, 3}))
                        .toString())
                .contains("cannot unpack the uploaded archive");
    }

    @Test
    void unchangedContentIsNotSentAgain() {
        Rendered.Content first = client.render(request()).join().parts().get(0).content();
        String elsewhere = repo.commit("other/a.yaml", configMap("other"));
        Rendered.Part second = client.render(request()).join().parts().get(0);
        repo.commit("app/a.yaml", configMap("changed"));

        assertThat(second.revision()).isEqualTo(elsewhere);
        assertThat(second.content()).isSameAs(first);
        assertThat(client.render(request()).join().digest()).isNotEqualTo(first.digest());
    }

    @Test
    void manyRequestsAboutOnePushShareOneFetch() {
        RenderRequest request = request();
        IntStream.range(0, 200).mapToObj(i -> client.render(request)).toList().forEach(CompletableFuture::join);
        assertThat(repo.requests()).isEqualTo(2);
    }

    @Test
    void theServerIsToldOnlyWhatTheRequestNeeds() {
        repo.requirePassword("git", "needed");
        setup.repository(repo.url(), "username", "git", "password", "needed")
                .repository("https://example.com/unrelated.git", "password", "other")
                .repository("https://example.com/charts", "type", "helm", "password", "chart")
                .repository("https://example.com/theirs", "type", "helm", "project", "red", "password", "other")
                .with(
                        Json.parseObject(
                                "{\"kind\": \"Secret\", \"metadata\": {\"name\": \"argocd-secret\"}, \"data\": {\"server.secretkey\": \"c2lnbmluZw==\"}}"))
                .with(Cluster.HOME.toSecret("argocd"))
                .configMap("argocd-cm", "oidc.config", "clientSecret: other")
                .parameter("reposerver.parallelism.limit", "2");
        client.render(request()).join();

        Installation told = received.get(0).installation();
        assertThat(Repositories.of(told).all())
                .extracting(Repository::password)
                .containsExactlyInAnyOrder("needed", "chart");
        assertThat(told.secret("argocd-secret")).isEmpty();
        assertThat(StoredRenders.secretOf(told))
                .isEqualTo(StoredRenders.secretOf(request().installation()))
                .hasSize(64);
        assertThat(told.secretsOfType("cluster")).isEmpty();
        assertThat(told.settings().values()).isEmpty();
        assertThat(told.parameters().values()).containsOnlyKeys("reposerver.parallelism.limit");
    }

    @Test
    void theFilesThatChangedSinceACommitAreListed() {
        String before = repo.commit(Map.of("kept/a", "1", "edited/deep/a", "1", "edited/b", "1", "gone/a", "1"));
        repo.delete("gone/a");
        String head = repo.commit(Map.of("edited/deep/a", "2", "new/a", "1", "gone", "now a file"));
        var query = new RepoQuery(repo.url(), "", "", request().installation(), Freshness.since(Instant.now()));

        assertThat(client.changedPaths(query, before).join())
                .containsExactly("edited/deep/a", "gone", "gone/a", "new/a");
        assertThat(client.changedPaths(query, head).join()).isEmpty();
    }

    @Test
    void theRootStandsForChangesThatAreTooManyToList() {
        String before = repo.commit("kept", "1");
        repo.commit(IntStream.range(0, 10_001).boxed().collect(Collectors.toMap(i -> "many/" + i, i -> "same")));
        var query = new RepoQuery(repo.url(), "", "", request().installation(), Freshness.since(Instant.now()));

        assertThat(client.changedPaths(query, before).join()).hasSize(10_001).endsWith("");
    }

    @Test
    void anotherKeyGetsNothing() throws IOException {
        try (var stranger =
                new RemoteSource("127.0.0.1", server.port(), SharedKey.readOrCreate(folder.resolve("other-key")))) {
            assertThat(problem(stranger.render(request())).text()).contains("--repo-server-key");
        }
        assertThat(received).isEmpty();
        assertThat(Files.getPosixFilePermissions(folder.resolve("key")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThatThrownBy(() -> SharedKey.read(Files.writeString(folder.resolve("short"), "short")))
                .hasMessageContaining("fewer than 32");
    }

    @Test
    void aClientWithoutACertificateGetsNothing() throws Exception {
        var anonymous = SSLContext.getInstance("TLS");
        anonymous.init(
                null,
                new TrustManager[] {
                    new HandshakeCertificates.Builder()
                            .addInsecureHost("127.0.0.1")
                            .build()
                            .trustManager()
                },
                null);
        try (var socket = anonymous.getSocketFactory().createSocket("127.0.0.1", server.port())) {
            socket.setSoTimeout(10_000);
            assertThatThrownBy(() -> socket.getInputStream().read())
                    .isInstanceOfAny(SSLException.class, SocketException.class);
        }
    }

    @Test
    void aLostServerFailsWhatWasWaitingAndIsFoundAgain() throws IOException {
        repo.hang();
        CompletableFuture<Rendered> waiting = client.render(request());
        Awaitility.await().pollInterval(Duration.ofMillis(10)).until(() -> repo.requests() == 1);
        server.close();
        assertThat(problem(waiting).reason()).isEqualTo(Reason.UNAVAILABLE);

        repo.recover();
        server = serve(server.port());
        assertThat(client.render(request()).join().manifests()).hasSize(1);
    }

    @Test
    void cancellingARenderCancelsItOnTheServerAndNoOther() {
        repo.hang();
        CompletableFuture<Rendered> unwanted = client.render(request());
        Awaitility.await().pollInterval(Duration.ofMillis(10)).until(() -> renders.size() == 1);
        CompletableFuture<Rendered> wanted = client.render(request());
        Awaitility.await().pollInterval(Duration.ofMillis(10)).until(() -> renders.size() == 2);

        unwanted.cancel(false);

        Awaitility.await().pollInterval(Duration.ofMillis(10)).until(renders.get(0)::isCancelled);
        assertThat(renders.get(1)).isNotDone();
        assertThat(wanted).isNotDone();
    }

    private SourceServer serve(int port) {
        return SourceServer.start(new Watched(), "127.0.0.1", port, key);
    }

    private RenderRequest request() {
        Source source = Binder.read(Json.object().put("repoURL", repo.url()).put("path", "app"), Source.class);
        return new RenderRequest(
                new ObjectName("argocd", "shop"),
                "default",
                "shop",
                List.of(source),
                List.of(),
                () -> CLUSTER,
                setup.installation(),
                Freshness.since(Instant.now()));
    }

    private static Problem problem(CompletableFuture<?> future) {
        return future.handle((value, failure) -> Problem.of(failure)).join();
    }

    private static String configMap(String value) {
        return "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {key: " + value + "}}";
    }

    /** The real source, noting what each render is given. */
    private final class Watched implements ManifestSource {
        @Override
        public CompletableFuture<Rendered> render(RenderRequest request) {
            received.add(request);
            offered.add(request.capabilities().get());
            CompletableFuture<Rendered> render = engine.render(request);
            renders.add(render);
            return render;
        }

        @Override
        public CompletableFuture<Rendered> renderArchive(RenderRequest request, byte[] archive) {
            return engine.renderArchive(request, archive);
        }

        @Override
        public CompletableFuture<RepoFiles> files(RepoQuery query, Predicate<String> wantedPaths) {
            return engine.files(query, wantedPaths);
        }

        @Override
        public CompletableFuture<List<String>> changedPaths(RepoQuery query, String sinceCommit) {
            return engine.changedPaths(query, sinceCommit);
        }

        @Override
        public CompletableFuture<CommitInfo> commit(RepoQuery query) {
            return engine.commit(query);
        }

        @Override
        public CompletableFuture<RepoRefs> refs(RepoQuery query) {
            return engine.refs(query);
        }
    }

    @Test
    void anEmptyBlockDoesNotHideThatASourceMayBeAChart() {
        setup.repository("https://example.com/charts", "type", "helm", "password", "chart");

        for (boolean recurse : List.of(false, true)) {
            Source source = Binder.edit(request().sources().get(0), Source.class, tree -> tree.putObject("directory")
                    .put("recurse", recurse));
            client.render(request().at(List.of(source), List.of())).join();
        }

        assertThat(received)
                .map(request -> Repositories.of(request.installation()).all().size())
                .containsExactly(1, 0);
    }
}
