package dev.plumb.repo;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.plumb.api.metrics.Metrics;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.problem.Problem;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.source.Capabilities;
import dev.plumb.repo.cache.Memo;
import dev.plumb.repo.cache.Pools;
import dev.plumb.repo.render.Plan;
import dev.plumb.repo.render.RenderContext;
import dev.plumb.repo.render.RenderLanes;
import dev.plumb.repo.render.RenderResult;
import dev.plumb.repo.render.RenderSettings;
import dev.plumb.repo.render.Scratch;
import dev.plumb.repo.render.SourceJob;
import dev.plumb.repo.render.StoredRenders;
import dev.plumb.repo.render.Trace;
import dev.plumb.repo.render.TreeView;
import dev.plumb.repo.tree.FolderTree;
import dev.plumb.repo.tree.SourceTree;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;

/**
 * Renders each distinct content once, in three steps of rising cost.
 *
 * <ol>
 *   <li>On the caller's thread: if the last plan of this source would see the same files again, its key is known.
 *   <li>On a planning thread: a plan is made, whose key is a digest of all that its render would read.
 *   <li>Only if no result is kept under that key, in memory or in the work folder, does it run.
 * </ol>
 */
final class RenderCache implements AutoCloseable {
    private static final int MOST_TRACES = 50_000;
    private static final int CAPABILITY_THREADS = 16;
    private static final int OVERHEAD_OF_A_MANIFEST = 150;
    private static final int OVERHEAD_OF_A_RESULT = 500;
    private static final Duration FAILURE_LIFE = Duration.ofMinutes(1);

    /**
     * @param storedAt when it was rendered, if it was read from the work folder, since that is earlier than {@link #results}
     *     believes. Otherwise the latest of all times.
     */
    private record Kept(RenderResult result, Instant storedAt) {}

    /** A result, and what its planner saw. */
    record Traced(RenderResult result, Trace trace) {}

    private final SourcePlanner planner;
    private final StoredRenders store;
    private final RenderLanes lanes;
    private final RenderContext.Services services;
    private final Memo<String, Kept> results;
    private final Memo<String, Boolean> soundTrees;
    // By Application, then by the index of the source. They expire because a separate repo-server is told of no
    // deletion.
    private final Cache<ObjectName, Map<Integer, Trace>> traces = Caffeine.newBuilder()
            .maximumSize(MOST_TRACES)
            .expireAfterAccess(Duration.ofHours(1))
            .executor(Runnable::run)
            .build();
    private final ExecutorService planning =
            Pools.of("render", Math.max(2, Math.min(8, Runtime.getRuntime().availableProcessors())));
    private final ExecutorService clusters = Pools.of("render-capabilities", CAPABILITY_THREADS);

    RenderCache(SourcePlanner planner, Scratch scratch, RepoServer.Options options) {
        this.planner = planner;
        this.store = new StoredRenders(options.workDir().resolve("rendered"));
        this.lanes = new RenderLanes(scratch);
        this.services = new RenderContext.Services(options.programs(), clusters, options.environment());
        this.results = new Memo<>(
                Clock.systemUTC(),
                new Memo.Policy<>(
                        options.cacheBytes(), kept -> weigh(kept.result()), RenderCache::lifeOf, content -> {}));
        this.soundTrees = new Memo<>(
                Clock.systemUTC(), new Memo.Policy<>(MOST_TRACES, sound -> 10, RenderCache::lifeOf, sound -> {}));
    }

    /** Fails if a symlink anywhere in the tree leads out of it. */
    CompletableFuture<?> checkSymlinks(SourceTree tree, RenderSettings settings) {
        return soundTrees.get(
                tree.entry("").orElseThrow().id(),
                Instant.EPOCH,
                () -> CompletableFuture.supplyAsync(
                        () -> {
                            new TreeView(tree, "", settings).checkSymlinks();
                            return true;
                        },
                        planning));
    }

    CompletableFuture<Traced> result(SourceJob job) {
        Trace trace = tracesOf(job).get(job.index());
        Optional<CompletableFuture<Traced>> known = trace != null && trace.holdsFor(job)
                ? results.find(trace.key(), reusableSince(job)).map(found -> ifRecent(found, trace, job))
                : Optional.empty();
        if (trace == null || known.isEmpty()) {
            return plan(job, new ConcurrentHashMap<>());
        }
        Capabilities assumed = trace.capabilities();
        if (assumed == null) {
            return hit(known.get());
        }
        return CompletableFuture.supplyAsync(job.request().capabilities(), clusters)
                .thenCompose(
                        actual -> actual.equals(assumed) ? hit(known.get()) : plan(job, new ConcurrentHashMap<>()));
    }

    /** Its results stay, since they are kept by content. */
    void forget(ObjectName application) {
        traces.invalidate(application);
    }

    /** For work that reads files, which no caller's thread may be given. */
    Executor readers() {
        return planning;
    }

    /** Plans a job without running it. */
    CompletableFuture<Trace> trace(SourceJob job) {
        Trace last = tracesOf(job).get(job.index());
        return last != null && last.holdsFor(job)
                ? CompletableFuture.completedFuture(last)
                : traceAnew(job, new ConcurrentHashMap<>());
    }

    private CompletableFuture<Trace> traceAnew(SourceJob job, Map<Object, CompletableFuture<?>> arrivals) {
        return CompletableFuture.completedFuture(new RenderContext(job, services, arrivals))
                .thenComposeAsync(
                        context -> {
                            try {
                                Plan plan = planner.plan(context, job.source());
                                Trace trace = context.trace(plan.key(job), plan);
                                tracesOf(job).put(job.index(), trace);
                                return CompletableFuture.completedFuture(trace);
                            } catch (RenderContext.Suspended suspended) {
                                return suspended
                                        .awaited()
                                        .handle((value, failure) -> job)
                                        .thenCompose(again -> traceAnew(again, arrivals));
                            }
                        },
                        planning);
    }

    @Override
    public void close() {
        planning.shutdownNow();
        clusters.shutdownNow();
        lanes.close();
    }

    private CompletableFuture<Traced> plan(SourceJob job, Map<Object, CompletableFuture<?>> arrivals) {
        return CompletableFuture.completedFuture(job).thenComposeAsync(same -> planNow(same, arrivals), planning);
    }

    private CompletableFuture<Traced> planNow(SourceJob job, Map<Object, CompletableFuture<?>> arrivals) {
        RenderContext context = new RenderContext(job, services, arrivals);
        Plan plan;
        try {
            plan = planner.plan(context, job.source());
        } catch (RenderContext.Suspended suspended) {
            // A failure is met again by the planner, which knows what it is about.
            return suspended.awaited().handle((value, failure) -> job).thenCompose(again -> plan(again, arrivals));
        }
        String key = plan.key(job);
        Trace trace = context.trace(key, plan);
        tracesOf(job).put(job.index(), trace);
        Instant listedSince = job.request().freshness().listedSince();
        Instant since = plan.traits().contains(Plan.Trait.FETCHES)
                ? later(listedSince, reusableSince(job))
                : reusableSince(job);
        return ifRecent(
                results.find(key, since)
                        .map(RenderCache::hit)
                        .orElseGet(() -> results.get(key, since, () -> readOrRun(plan, key, job))),
                trace,
                job);
    }

    /** A hard refresh may come upon a stored render that somebody else has just read. It then starts over. */
    private CompletableFuture<Traced> ifRecent(CompletableFuture<Kept> found, Trace trace, SourceJob job) {
        return found.thenCompose(kept -> {
            if (!kept.storedAt().isBefore(reusableSince(job))) {
                return CompletableFuture.completedFuture(new Traced(kept.result(), trace));
            }
            results.forget(trace.key(), kept);
            return plan(job, new ConcurrentHashMap<>());
        });
    }

    private CompletableFuture<Kept> readOrRun(Plan plan, String key, SourceJob job) {
        // No two renders of a local directory have the same key.
        Optional<StoredRenders.Place> place = plan.isWorthStoring() && !(job.tree() instanceof FolderTree)
                ? store.placeOf(key, job.request().installation())
                : Optional.empty();
        return place.flatMap(found -> found.read(reusableSince(job)))
                .map(stored -> hit(CompletableFuture.completedFuture(new Kept(stored.result(), stored.began()))))
                .orElseGet(() -> {
                    Instant began = Instant.now();
                    return run(plan, job).thenApply(result -> {
                        place.filter(found -> !result.decrypted())
                                .ifPresent(found -> found.write(new StoredRenders.Stored(result, began)));
                        return new Kept(result, Instant.MAX);
                    });
                });
    }

    private CompletableFuture<RenderResult> run(Plan plan, SourceJob job) {
        Metrics.CACHE_REQUESTS.increment("render", "miss");
        return lanes.run(plan, job.settings(), job.abandoned());
    }

    private static <T> CompletableFuture<T> hit(CompletableFuture<T> result) {
        Metrics.CACHE_REQUESTS.increment("render", "hit");
        return result;
    }

    private static Instant reusableSince(SourceJob job) {
        Instant asked = job.request().freshness().renderedSince();
        Duration reuseFor = job.settings().reuseFor();
        return reuseFor.isZero() ? asked : later(asked, Instant.now().minus(reuseFor));
    }

    private static Instant later(Instant one, Instant other) {
        return one.isAfter(other) ? one : other;
    }

    private Map<Integer, Trace> tracesOf(SourceJob job) {
        return traces.get(job.request().application(), name -> new ConcurrentHashMap<>(1));
    }

    /** A fault of the content stays, but a tool may have failed by chance, so even that is tried again in time. */
    private static Duration lifeOf(Problem failure) {
        return failure.reason() == Reason.INVALID_INPUT || failure.reason() == Reason.LIMIT_EXCEEDED
                ? FAILURE_LIFE
                : Duration.ZERO;
    }

    private static long weigh(RenderResult result) {
        return OVERHEAD_OF_A_RESULT
                + (long) result.skips().size() * OVERHEAD_OF_A_RESULT
                + result.content().manifests().stream()
                        .mapToLong(manifest -> manifest.heldBytes() + OVERHEAD_OF_A_MANIFEST)
                        .sum();
    }
}
