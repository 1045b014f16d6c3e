package dev.plumb.repo.remote;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.plumb.api.Internal;
import dev.plumb.api.config.Installation;
import dev.plumb.api.json.Binder;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.model.Source;
import dev.plumb.api.problem.Problem;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.source.Capabilities;
import dev.plumb.api.source.CommitInfo;
import dev.plumb.api.source.Freshness;
import dev.plumb.api.source.ManifestSource;
import dev.plumb.api.source.RenderRequest;
import dev.plumb.api.source.Rendered;
import dev.plumb.api.source.RepoFiles;
import dev.plumb.api.source.RepoQuery;
import dev.plumb.api.source.RepoRefs;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The client of a repo-server in another process. It connects when first asked, and again after any failure. */
public final class RemoteSource implements ManifestSource, AutoCloseable {
    private static final String TIMEOUT_SETTING = "controller.repo.server.timeout.seconds";
    private static final int CONNECT_MILLIS = 10_000;
    private static final int SCOPE_SLOTS = 2_000;
    private static final long HELD_BYTES = 64 << 20;

    /** The scopes of one installation. */
    private record Scopes(Map<Scope.Need, Scope> byNeed) {}

    /** A link, and the scopes that its server has been told. */
    private record Session(Link link, Map<Scope, Integer> slots) {}

    private final InetSocketAddress address;
    private final SSLContext tls;
    private final ExecutorService deliveries = new ForkJoinPool(2);
    private final ExecutorService blocking = Executors.newCachedThreadPool(Link::daemon);
    private final AtomicLong lastRender = new AtomicLong();
    private final Map<Long, Supplier<Capabilities>> destinations = new ConcurrentHashMap<>();

    /** By content id, what each application rendered to last. */
    private final Cache<ObjectName, Map<String, Rendered.Content>> held = Caffeine.newBuilder()
            .maximumWeight(HELD_BYTES)
            .<ObjectName, Map<String, Rendered.Content>>weigher((name, contents) -> weight(contents.values()))
            .expireAfterAccess(Duration.ofHours(1))
            .executor(Runnable::run)
            .build();

    @GuardedBy("this")
    private @Nullable Session session;

    public RemoteSource(String host, int port, SharedKey key) {
        this.address = InetSocketAddress.createUnresolved(host, port);
        this.tls = key.forClient();
    }

    @Override
    public CompletableFuture<Rendered> render(RenderRequest request) {
        return render(request, "");
    }

    @Override
    public CompletableFuture<Rendered> renderArchive(RenderRequest request, byte[] archive) {
        return render(request, Base64.getEncoder().encodeToString(archive));
    }

    private CompletableFuture<Rendered> render(RenderRequest request, String archive) {
        long number = lastRender.incrementAndGet();
        Map<String, Rendered.Content> known = requireNonNullElse(held.getIfPresent(request.application()), Map.of());
        List<String> urls = request.sources().stream().map(Source::repoURL).toList();
        destinations.put(number, request.capabilities());
        CompletableFuture<Rendered> rendered = call(
                        Wire.Method.RENDER,
                        request.installation(),
                        new Scope.Need(request.project(), urls, Scope.Reach.of(request.sources())),
                        request.freshness(),
                        context -> new Wire.Render(
                                context,
                                number,
                                request.application(),
                                request.destinationNamespace(),
                                request.sources(),
                                request.revisions(),
                                request.history(),
                                List.copyOf(known.keySet()),
                                archive))
                .whenComplete((reply, failure) -> destinations.remove(number))
                .thenApply(reply -> assemble(request.application(), Binder.read(reply, Wire.Parts.class), known));
        // One that has only timed out goes on, so that the next try finds its result in the server's cache.
        var unused = rendered.whenComplete((result, failure) -> {
            if (rendered.isCancelled()) {
                cancelRender(number);
            }
        });
        return rendered;
    }

    private synchronized void cancelRender(long number) {
        if (session != null) {
            var unused = session.link().call(Wire.Method.CANCEL_RENDER, new Wire.Cancellation(number));
        }
    }

    /** A predicate cannot be sent, so the paths come first, and then the chosen files of that same commit. */
    @Override
    public CompletableFuture<RepoFiles> files(RepoQuery query, Predicate<String> wantedPaths) {
        return ask(Wire.Method.FILES, query, query.revision(), List.of(), Wire.FileSet.class)
                .thenCompose(listed -> {
                    List<String> wanted =
                            listed.paths().stream().filter(wantedPaths).toList();
                    CompletableFuture<Wire.FileSet> read = wanted.isEmpty()
                            ? CompletableFuture.completedFuture(listed)
                            : ask(Wire.Method.FILES, query, listed.commit(), wanted, Wire.FileSet.class);
                    return read.thenApply(files -> {
                        Map<String, byte[]> contents = new TreeMap<>();
                        files.contents()
                                .forEach((path, text) ->
                                        contents.put(path, Base64.getDecoder().decode(text)));
                        return new RepoFiles(listed.commit(), listed.paths(), contents, listed.unverified());
                    });
                });
    }

    @Internal
    @Override
    public CompletableFuture<List<String>> changedPaths(RepoQuery query, String sinceCommit) {
        return ask(Wire.Method.CHANGED_PATHS, query, query.revision(), List.of(sinceCommit), Wire.Paths.class)
                .thenApply(Wire.Paths::paths);
    }

    @Override
    public CompletableFuture<CommitInfo> commit(RepoQuery query) {
        return ask(Wire.Method.COMMIT, query, query.revision(), List.of(), CommitInfo.class);
    }

    @Override
    public CompletableFuture<RepoRefs> refs(RepoQuery query) {
        return ask(Wire.Method.REFS, query, query.revision(), List.of(), RepoRefs.class);
    }

    @Override
    public synchronized void close() {
        if (session != null) {
            session.link().close();
        }
        deliveries.shutdown();
        blocking.shutdown();
    }

    private <T> CompletableFuture<T> ask(
            Wire.Method method, RepoQuery query, String revision, List<String> wanted, Class<T> type) {
        var need = new Scope.Need(query.project(), List.of(query.repoURL()), Scope.Reach.LISTINGS);
        return call(
                        method,
                        query.installation(),
                        need,
                        query.freshness(),
                        context -> new Wire.Query(context, query.repoURL(), revision, wanted))
                .thenApply(reply -> Binder.read(reply, type));
    }

    private CompletableFuture<JsonNode> call(
            Wire.Method method,
            Installation installation,
            Scope.Need need,
            Freshness freshness,
            Function<Wire.Context, Record> body) {
        try {
            long seconds = installation.parameters().number(TIMEOUT_SETTING, 60);
            Scope scope = installation
                    .derive(Scopes.class, ignored -> new Scopes(new ConcurrentHashMap<>()))
                    .byNeed()
                    .computeIfAbsent(need, key -> Scope.of(installation, key));
            Wire.Moment listed = Wire.Moment.of(freshness.listedSince());
            Wire.Moment rendered = Wire.Moment.of(freshness.renderedSince());
            return send(method, scope, slot -> body.apply(new Wire.Context(slot, need.project(), listed, rendered)))
                    .orTimeout(seconds > 0 ? seconds : Integer.MAX_VALUE, TimeUnit.SECONDS)
                    .exceptionally(failure -> {
                        throw failure instanceof TimeoutException
                                ? failure(
                                        "no answer within " + seconds + " s",
                                        "Raise " + TIMEOUT_SETTING + " in argocd-cmd-params-cm.")
                                : new ProblemException(Problem.of(failure));
                    });
        } catch (ProblemException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    // Under the lock, so that no slot is given to another scope between its definition and its use.
    private synchronized CompletableFuture<JsonNode> send(Wire.Method method, Scope scope, IntFunction<Record> body) {
        if (session == null || session.link().ended().isDone()) {
            session = new Session(
                    new Link((link, call, question) -> capabilities(question), deliveries, this::explain),
                    new IdentityHashMap<>());
            session.link().start(this::connect);
        }
        Integer slot = session.slots().get(scope);
        if (slot == null) {
            if (session.slots().size() == SCOPE_SLOTS) {
                session.slots().clear();
            }
            slot = session.slots().size();
            session.slots().put(scope, slot);
            var unused = session.link().call(Wire.Method.DEFINE_SCOPE, new Wire.Definition(slot, scope));
        }
        return session.link().call(method, body.apply(slot));
    }

    private Socket connect() throws IOException {
        SSLSocket socket = (SSLSocket) tls.getSocketFactory().createSocket();
        try {
            SSLParameters parameters = socket.getSSLParameters();
            parameters.setApplicationProtocols(new String[] {Wire.PROTOCOL});
            socket.setSSLParameters(parameters);
            socket.setTcpNoDelay(true);
            socket.setSoTimeout(CONNECT_MILLIS);
            socket.connect(new InetSocketAddress(address.getHostString(), address.getPort()), CONNECT_MILLIS);
            socket.startHandshake();
            return socket;
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }

    private CompletableFuture<JsonNode> capabilities(JsonNode body) {
        return CompletableFuture.supplyAsync(
                () -> {
                    var question = Binder.read(body, Wire.CapabilityQuestion.class);
                    Supplier<Capabilities> destination = destinations.get(question.render());
                    if (destination == null) {
                        throw failure("the render that was asked for is no longer awaited", "");
                    }
                    Capabilities offered = destination.get();
                    String id = Wire.idOf(offered);
                    return Binder.write(
                            new Wire.CapabilityAnswer(id, question.held().contains(id) ? null : offered));
                },
                blocking);
    }

    private Rendered assemble(ObjectName application, Wire.Parts reply, Map<String, Rendered.Content> known) {
        Map<String, Rendered.Content> contents = new HashMap<>();
        List<Rendered.Part> parts = new ArrayList<>();
        for (Wire.Part part : reply.parts()) {
            Wire.Content sent = part.content();
            Rendered.Content content = sent == null ? requireNonNull(known.get(part.contentId())) : sent.decode();
            contents.put(part.contentId(), content);
            parts.add(new Rendered.Part(part.revision(), content, part.unverified(), part.pathsRead()));
        }
        held.put(application, Map.copyOf(contents));
        return new Rendered(List.copyOf(parts));
    }

    private static int weight(Collection<Rendered.Content> contents) {
        return contents.stream()
                        .flatMap(content -> content.manifests().stream())
                        .mapToInt(manifest -> manifest.heldBytes() + 100)
                        .sum()
                + 300;
    }

    private ProblemException explain(Exception cause) {
        return cause instanceof SSLException
                ? failure(
                        "no secure connection: " + cause.getMessage(),
                        "Run both sides with the same --repo-server-key and the same version of Plumb.")
                : failure(
                        requireNonNullElse(cause.getMessage(), "the connection was lost"), "Check that it is running.");
    }

    private ProblemException failure(String cause, String remedy) {
        return new ProblemException(
                Reason.UNAVAILABLE,
                "repo-server " + address.getHostString() + ":" + address.getPort() + ": " + cause,
                remedy);
    }
}
