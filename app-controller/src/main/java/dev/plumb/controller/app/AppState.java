package dev.plumb.controller.app;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.model.ApplicationSpec;
import dev.plumb.api.model.Names;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.model.Source;
import dev.plumb.api.repository.RepoUrls;
import dev.plumb.api.source.Freshness;
import dev.plumb.controller.compare.Comparer;
import dev.plumb.controller.kube.Versions;
import dev.plumb.controller.queue.WorkQueue;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * What the controller holds in memory for one Application. All of it can be lost: a restart only costs time.
 *
 * <p>The methods may be called from any thread. The fields belong to the pass that holds {@link #passing}.
 */
final class AppState {
    final ObjectName key;
    final String uid;
    final ReentrantLock passing = new ReentrantLock();

    final Warmup warmup = new Warmup();
    final RenderSlot wanted = new RenderSlot();
    final Comparer comparer = new Comparer();
    /** For an operation at other content than Git's newest, or a release that is kept after a rollback. */
    @Nullable
    Pinned pinned;

    final Map<ObjectName, RenderSlot> dependencies = new HashMap<>(0);
    /** When a refresh annotation, or an operation that is not pinned yet, was first seen. */
    @Nullable
    Instant refreshSeen;

    @Nullable
    Instant operationSeen;
    /** When a revision that is the only news gets written. */
    @Nullable
    Instant revisionDue;
    /** The listing after which doubtful verdicts were last dropped, and orphans last counted. */
    Freshness reviewed = Freshness.ANY;

    Instant orphansCounted = Instant.MIN;
    int orphans;
    Instant deletionHooksDue = Instant.MIN;

    /** The version at which the last pass left the Application; the highest of all after a write that may have happened. */
    long leftAt = Versions.UNKNOWN;

    private List<Source> sources = List.of();
    private final Map<ObjectName, String> nudged = new HashMap<>(0);

    /** Whether any pass has come as far as a comparison. */
    volatile boolean compared;
    /** The cluster whose workers take this Application. */
    volatile String server = Names.IN_CLUSTER_SERVER;
    /** What a push may concern, as of the last pass. */
    volatile List<Followed> followed = List.of();
    /** Types in which the last sweep found objects of this Application. */
    volatile Set<ApiType> strays = Set.of();

    @GuardedBy("this")
    private Freshness freshness;

    @GuardedBy("this")
    private WorkQueue.Priority priority;

    record Pinned(RenderSlot slot, Comparer comparer) {}

    record Followed(String repository, String revision, String path) {
        static List<Followed> of(ApplicationSpec spec) {
            return spec.allSources().stream()
                    .map(source -> new Followed(
                            RepoUrls.identity(source.repoURL()).intern(),
                            source.targetRevision().intern(),
                            source.path().replaceAll("^\\.(/|$)|/+$", "")))
                    .toList();
        }

        boolean holds(String file) {
            return path.isEmpty() || (file.startsWith(path) && file.startsWith("/", path.length()));
        }
    }

    AppState(ObjectName key, String uid, Instant seen, WorkQueue.Priority priority) {
        this.key = key;
        this.uid = uid;
        freshness = Freshness.since(seen);
        this.priority = priority;
        if (priority != WorkQueue.Priority.BACKGROUND) {
            warmup.end();
        }
    }

    /** A state that remembers nothing but what the Application follows. */
    AppState blank() {
        AppState blank = new AppState(key, uid, Instant.now(), WorkQueue.Priority.BACKGROUND);
        blank.followed = followed;
        return blank;
    }

    /** Notes what a push must match. For the holder of the lock. */
    void follow(ApplicationSpec spec) {
        if (!spec.allSources().equals(sources)) {
            sources = spec.allSources();
            followed = Followed.of(spec);
        }
    }

    /** Whether a dependency has not been asked to refresh for this content yet. For the holder of the lock. */
    boolean nudge(ObjectName dependency, String digest) {
        return !digest.equals(nudged.put(dependency, digest));
    }

    /** Asks for a render at least this fresh. */
    synchronized void want(Freshness atLeast, WorkQueue.Priority urgency) {
        freshness = new Freshness(
                later(freshness.listedSince(), atLeast.listedSince()),
                later(freshness.renderedSince(), atLeast.renderedSince()));
        priority = urgency.compareTo(priority) < 0 ? urgency : priority;
    }

    synchronized Freshness freshness() {
        return freshness;
    }

    /** The priority of the most urgent wish that is not served yet. */
    synchronized WorkQueue.Priority priority() {
        return priority;
    }

    synchronized void served(Freshness reached) {
        if (reached.equals(freshness)) {
            priority = WorkQueue.Priority.BACKGROUND;
        }
    }

    private static Instant later(Instant one, Instant other) {
        return one.isAfter(other) ? one : other;
    }
}
