package dev.plumb.controller.app;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.cluster.StoredObject;
import dev.plumb.api.config.Installation;
import dev.plumb.api.model.Application;
import dev.plumb.api.model.Names;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.model.Source;
import dev.plumb.api.source.Freshness;
import dev.plumb.controller.act.StepRunner;
import dev.plumb.controller.observe.AppSurroundings;
import dev.plumb.controller.observe.Freshening;
import dev.plumb.controller.observe.Glance;
import dev.plumb.controller.observe.Observer;
import dev.plumb.controller.queue.Outcome;
import dev.plumb.controller.queue.WorkQueue;
import dev.plumb.controller.record.ClusterRecorder;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * One Application, as the controller schedules it: what wakes it, how urgently, and on which cluster's workers. All of
 * it can be lost, since a restart only costs time.
 *
 * <p>{@link #glance}, {@link #pass}, {@link #read}, {@link #takeCauseForPass} and {@link #moveTo} are for the holder of {@link #lock}. The rest is for any thread.
 */
final class ScheduledApp {
    /** What the Applications of one controller share. */
    record Shared(
            Observer.Shared observing,
            StepRunner runner,
            Supplier<ClusterRecorder> recorders,
            Warmup.Limits warmups,
            MissedCommits missedCommits,
            Consumer<ScheduledApp> wake) {}

    private final ObjectName key;
    private final String uid;
    private final Shared shared;
    private final ReentrantLock lock = new ReentrantLock();
    private final Warmup warmup = new Warmup();
    private final Freshening freshening;
    private final Observer observer;
    private final ClusterRecorder recorder;
    private final Reconciler reconciler;
    private final FirstComparison firstComparison;
    private final Rest rest;
    private final AtomicBoolean hasOutsideCause = new AtomicBoolean();
    private final AtomicReference<Instant> revisionPassAt = new AtomicReference<>(Instant.EPOCH);
    private volatile List<Source> sources = List.of();
    private volatile List<FollowedSource> followed = List.of();
    private volatile String server = Names.IN_CLUSTER_SERVER;
    private volatile String destinationNamespace = "";

    /** @param priority BACKGROUND makes its first comparison wait its turn among the others */
    ScheduledApp(ObjectName key, String uid, List<Source> sources, Shared shared, WorkQueue.Priority priority) {
        this.key = key;
        this.uid = uid;
        this.shared = shared;
        freshening = new Freshening(shared.observing().surroundings().clock().instant(), priority);
        observer = new Observer(shared.observing(), freshening, this::wake);
        recorder = shared.recorders().get();
        reconciler = new Reconciler(observer, shared.runner(), recorder);
        firstComparison = new FirstComparison(this::lookAtCluster, recorder::revisionDue, recorder::releaseRevisionDue);
        rest = new Rest(firstComparison, shared.missedCommits(), freshening, this::wake);
        follow(sources);
        if (priority != WorkQueue.Priority.BACKGROUND) {
            stopWaiting();
        }
    }

    /** Its first comparison waits for nothing any more. It queues nothing. */
    void stopWaiting() {
        rest.end();
        warmup.end();
    }

    /** The same Application with nothing cached, for when another replica takes it over. */
    ScheduledApp blank() {
        return new ScheduledApp(key, uid, sources, shared, WorkQueue.Priority.BACKGROUND);
    }

    Application read(StoredObject cached) {
        Application app = recorder.read(cached);
        follow(app.spec().allSources());
        destinationNamespace = app.spec().destination().namespace();
        return app;
    }

    /** The queue for its next pass. */
    PassQueues.Line line() {
        return new PassQueues.Line(server, rest.lasts() ? PassQueues.Purpose.GLANCE : PassQueues.Purpose.RECONCILE);
    }

    Outcome glance(Application app) {
        return rest.glance(
                app, surroundings().installation(), surroundings().clock().instant());
    }

    private Glance lookAtCluster(Application app) {
        Glance found = observer.glance(app);
        if (found == Glance.DRIFTED && firstComparison.hasSeenCluster()) {
            // Drift is urgent, and stays so while the render that it needs is made.
            request(Freshness.ANY, WorkQueue.Priority.URGENT);
        }
        return found;
    }

    Outcome pass(Application app) {
        rest.end();
        observer.noteRequestsOf(app);
        if (priority() == WorkQueue.Priority.URGENT
                || app.operation() != null
                || app.metadata().isBeingDeleted()) {
            warmup.end();
        }
        if (!warmup.admits(
                shared.warmups(), server, sources.stream().map(Source::repoURL).toList(), this::wake)) {
            shared.missedCommits()
                    .ifTouched(
                            MissedCommits.Recorded.of(app, surroundings().installation()),
                            freshening.freshness(),
                            this::hurry);
            return Outcome.SETTLED;
        }
        boolean complete = true;
        try {
            Reconciler.Ended ended = reconciler.pass(app);
            complete = ended.complete();
            if (complete) {
                firstComparison.made(ended.outcome());
            }
            return ended.outcome();
        } finally {
            if (complete) {
                warmup.end();
            }
        }
    }

    /** Stops the work for an Application that is gone, or has gone to another replica. */
    void retire() {
        observer.close();
    }

    void moveTo(String otherServer) {
        server = otherServer;
    }

    /** Asks for a render at least this recent. It queues nothing. */
    void request(Freshness atLeast, WorkQueue.Priority urgency) {
        freshening.request(atLeast, urgency);
    }

    /**
     * Finds out what a push has brought, with no pass. Empty where only a pass can tell. The caller must first have asked
     * for this freshness by {@link #request}, so that no pass which begins after this can go by an older listing.
     */
    Optional<CompletableFuture<SettledRender.News>> newsOf(Freshness freshness) {
        Installation installation = surroundings().installation();
        return rest.newsOf(freshness, installation).or(() -> reconciler
                .settled()
                .filter(settled -> settled.wasMadeUnder(installation))
                .map(settled -> settled.askAgain(surroundings().source(), freshness)));
    }

    /** When a pass is to record a new revision. Empty if an earlier caller was given a time that is still to come. */
    Optional<Instant> reserveRevisionWrite(Instant now) {
        Instant due = recorder.revisionDue(now);
        return due.equals(revisionPassAt.getAndSet(due)) && due.isAfter(now) ? Optional.empty() : Optional.of(due);
    }

    /** To be called before it is queued for any reason but a change of the Application itself. */
    void noteOutsideCause() {
        hasOutsideCause.set(true);
    }

    /** False where all that has happened since the last pass is its own write of a revision. To be asked once a pass. */
    boolean takeCauseForPass(StoredObject cached) {
        return hasOutsideCause.getAndSet(false)
                || reconciler.settled().isEmpty()
                || !recorder.hasOnlyNewRevision(cached);
    }

    /** The priority of the most urgent request that has not been served yet. */
    WorkQueue.Priority priority() {
        return freshening.priority();
    }

    /** Drift is urgent. Before the cluster has been seen, a change of live objects only means that a list has arrived. */
    WorkQueue.Priority priorityOfLiveChange() {
        return firstComparison.hasSeenCluster() ? WorkQueue.Priority.URGENT : priority();
    }

    boolean sweepFound(Set<ApiType> types) {
        return observer.sweepFound(types);
    }

    ObjectName key() {
        return key;
    }

    String uid() {
        return uid;
    }

    /** Held for the length of a pass, so that a move between queues cannot put two workers on one Application. */
    ReentrantLock lock() {
        return lock;
    }

    /** Takes the lock if it is free in a moment, as it is after a pass that has queued the next one elsewhere. */
    boolean tryLock() {
        try {
            return lock.tryLock(50, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    Warmup warmup() {
        return warmup;
    }

    /** The cluster whose workers take this Application. */
    String server() {
        return server;
    }

    /** As of the last pass; "" before the first. */
    String destinationNamespace() {
        return destinationNamespace;
    }

    List<FollowedSource> followed() {
        return followed;
    }

    private void follow(List<Source> present) {
        if (!present.equals(sources)) {
            sources = present;
            followed = FollowedSource.allOf(present);
        }
    }

    private AppSurroundings surroundings() {
        return shared.observing().surroundings();
    }

    private void hurry() {
        if (!warmup.hasEnded()) {
            request(Freshness.ANY, WorkQueue.Priority.URGENT);
            wake();
        }
    }

    private void wake() {
        shared.wake().accept(this);
    }
}
