package dev.plumb.repo.remote;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.plumb.api.config.Installation;
import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.source.Capabilities;
import dev.plumb.api.source.Freshness;
import dev.plumb.api.source.ManifestSource;
import dev.plumb.api.source.RenderRequest;
import dev.plumb.api.source.Rendered;
import dev.plumb.api.source.RepoFiles;
import dev.plumb.api.source.RepoQuery;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/** Serves the calls of one client, and remembers what it has been told. */
final class ClientSession implements Link.Handler {
    private static final int MOST_MOMENTS = 20_000;
    private static final int MOST_CAPABILITIES = 16;

    /** A content's id covers all that is sent of it, which its digest does not. */
    private static final Cache<Rendered.Content, String> CONTENT_IDS =
            Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

    private record Given(Installation installation, String project, Freshness freshness) {}

    private final ManifestSource source;
    private final Executor work;

    // Only the link's reading thread uses these two.
    private final Map<Integer, Installation> scopes = new HashMap<>();
    private final Map<String, Instant> moments = new HashMap<>();

    /** By the number of each render under way, what completes if the client cancels it. */
    private final Map<Long, CompletableFuture<Boolean>> cancellations = new ConcurrentHashMap<>();

    private final Cache<String, Capabilities> capabilities = Caffeine.newBuilder()
            .maximumSize(MOST_CAPABILITIES)
            .executor(Runnable::run)
            .build();

    ClientSession(ManifestSource source, Executor work) {
        this.source = source;
        this.work = work;
    }

    @Override
    public CompletableFuture<JsonNode> handle(Link link, Wire.Method method, JsonNode body) {
        if (method == Wire.Method.DEFINE_SCOPE) {
            var definition = Binder.read(body, Wire.Definition.class);
            scopes.put(definition.slot(), definition.scope().toInstallation());
            return CompletableFuture.completedFuture(Json.object());
        }
        if (method == Wire.Method.CANCEL_RENDER) {
            Optional.ofNullable(cancellations.get(
                            Binder.read(body, Wire.Cancellation.class).render()))
                    .ifPresent(cancellation -> cancellation.complete(true));
            return CompletableFuture.completedFuture(Json.object());
        }
        var context = Binder.read(body.path("context"), Wire.Context.class);
        Installation scope = scopes.get(context.scopeSlot());
        if (scope == null) {
            throw new ProblemException(Reason.INVALID_INPUT, "a call names a scope that was never defined", "");
        }
        Given given = new Given(
                scope, context.project(), new Freshness(local(context.listedSince()), local(context.renderedSince())));
        if (method == Wire.Method.RENDER) {
            // Noted on this thread, since the next frame may cancel it.
            long number = Json.number(body, "number");
            var cancellation = new CompletableFuture<Boolean>();
            cancellations.put(number, cancellation);
            return later(() -> render(link, Binder.read(body, Wire.Render.class), given, cancellation))
                    .whenComplete((reply, failure) -> cancellations.remove(number));
        }
        return later(() -> answer(method, body, given));
    }

    /** Starts the work off the link's reading thread. */
    private CompletableFuture<JsonNode> later(Supplier<CompletableFuture<? extends Record>> start) {
        return CompletableFuture.completedFuture(start)
                .thenComposeAsync(task -> task.get().thenApply(Binder::write), work);
    }

    private CompletableFuture<? extends Record> answer(Wire.Method method, JsonNode body, Given given) {
        var asked = Binder.read(body, Wire.Query.class);
        var query = new RepoQuery(
                asked.repoURL(), asked.revision(), given.project(), given.installation(), given.freshness());
        return switch (method) {
            case FILES ->
                source.files(query, Set.copyOf(asked.wanted())::contains).thenApply(files -> encode(files, asked));
            case CHANGED_PATHS ->
                source.changedPaths(query, asked.wanted().get(0)).thenApply(Wire.Paths::new);
            case COMMIT -> source.commit(query);
            case REFS -> source.refs(query);
            default -> throw new ProblemException(Reason.UNSUPPORTED, "a repo-server does not answer " + method, "");
        };
    }

    private CompletableFuture<Wire.Parts> render(
            Link link, Wire.Render asked, Given given, CompletableFuture<Boolean> cancellation) {
        var request = new RenderRequest(
                asked.application(),
                given.project(),
                asked.destinationNamespace(),
                asked.sources(),
                asked.revisions(),
                () -> capabilities(link, asked.number()),
                given.installation(),
                given.freshness(),
                asked.history());
        CompletableFuture<Rendered> rendering = asked.archive().isEmpty()
                ? source.render(request)
                : source.renderArchive(request, Base64.getDecoder().decode(asked.archive()));
        var unused = cancellation.thenRun(() -> rendering.cancel(false));
        return rendering.thenApply(rendered -> new Wire.Parts(rendered.parts().stream()
                .map(part -> encode(part, asked.held()))
                .toList()));
    }

    private Capabilities capabilities(Link link, long render) {
        Map<String, Capabilities> held = Map.copyOf(capabilities.asMap());
        var question = new Wire.CapabilityQuestion(render, List.copyOf(held.keySet()));
        var answer = Binder.read(
                ProblemException.await(link.call(Wire.Method.CAPABILITIES, question)), Wire.CapabilityAnswer.class);
        Capabilities offered = requireNonNullElse(answer.capabilities(), held.get(answer.id()));
        capabilities.put(answer.id(), offered);
        return offered;
    }

    /** The time on this clock. The delay on the way can only make it later, which asks for more freshness, never less. */
    private Instant local(Wire.Moment moment) {
        if (moments.size() > MOST_MOMENTS) {
            moments.clear();
        }
        return moments.computeIfAbsent(
                moment.name(),
                name -> name.equals(Instant.EPOCH.toString())
                        ? Instant.EPOCH
                        : Instant.now().minusNanos(moment.ageMicros() * 1_000));
    }

    private static Wire.Part encode(Rendered.Part part, List<String> held) {
        String id = CONTENT_IDS.get(part.content(), content -> Wire.idOf(Wire.Content.of(content)));
        return new Wire.Part(
                part.revision(),
                part.unverified(),
                id,
                held.contains(id) ? null : Wire.Content.of(part.content()),
                part.pathsRead());
    }

    private static Wire.FileSet encode(RepoFiles files, Wire.Query asked) {
        Map<String, String> contents = new TreeMap<>();
        files.contents()
                .forEach((path, bytes) -> contents.put(path, Base64.getEncoder().encodeToString(bytes)));
        return new Wire.FileSet(
                files.commit(), asked.wanted().isEmpty() ? files.paths() : List.of(), contents, files.unverified());
    }
}
