package dev.plumb.controller.live;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.cluster.KubeApi;
import dev.plumb.api.cluster.Selection;
import dev.plumb.api.cluster.Subscription;
import dev.plumb.api.json.Json;
import dev.plumb.api.metrics.Metrics;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.model.ResourceKey;
import dev.plumb.api.problem.Problem;
import dev.plumb.controller.kube.SelectiveObserver;
import dev.plumb.controller.kube.Versions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * The tracked and desired objects of one type, in one namespace or all, kept current by a watch.
 *
 * <p>Invariants: every object that exists is either held or named in {@code others}, so "missing" needs no request; a
 * held object never goes back to an older version, except through a new list. Applications are woken outside the lock.
 */
final class KindCache implements SelectiveObserver, AutoCloseable {
    /** What the cache asks of the cluster around it. */
    interface Surroundings {
        /** The instances that desire an object. */
        Set<String> desiring(ResourceKey key);

        /** Whether an instance is this replica's to look after. The answer never changes. */
        boolean serves(String instance);

        void wake(String instance);

        /** A list has ended, in which these instances track objects. */
        void listed(ApiType type, Set<String> tracking);

        /** The type has become unreadable. */
        void failed(ApiType type);
    }

    private final KubeApi kube;
    private final ApiType type;
    private final Tracking tracking;
    private final Surroundings surroundings;
    private volatile Subscription watch = () -> {};

    @GuardedBy("this")
    private final Map<ObjectName, LiveObject> held = new HashMap<>();

    @GuardedBy("this")
    private final Map<String, Set<ObjectName>> byInstance = new HashMap<>();

    @GuardedBy("this")
    private final Set<String> others = new HashSet<>();

    // During a list: the held objects that it has not delivered yet.
    @GuardedBy("this")
    private @Nullable Set<ObjectName> unlisted = new HashSet<>();

    // The newest version that the watch has delivered.
    @GuardedBy("this")
    private long reached;

    @GuardedBy("this")
    private @Nullable Problem problem;

    @GuardedBy("this")
    private final StatusChurn churn = new StatusChurn();

    // The instances whose wake-up has been put off. A timer is set while there are any.
    @GuardedBy("this")
    private final Set<String> wakeLater = new HashSet<>();

    private KindCache(KubeApi kube, ApiType type, Tracking tracking, Surroundings surroundings) {
        this.kube = kube;
        this.type = type;
        this.tracking = tracking;
        this.surroundings = surroundings;
    }

    static KindCache start(KubeApi kube, ApiType type, String namespace, Tracking tracking, Surroundings surroundings) {
        KindCache cache = new KindCache(kube, type, tracking, surroundings);
        cache.watch = kube.watch(type, Selection.in(namespace), cache);
        return cache;
    }

    synchronized Optional<Problem> problem() {
        return Optional.ofNullable(problem);
    }

    synchronized int size() {
        return held.size();
    }

    synchronized boolean isReady() {
        return unlisted == null && problem == null;
    }

    /** Whether {@link Surroundings#listed} or {@link Surroundings#failed} is still to come. */
    synchronized boolean isListing() {
        return unlisted != null && problem == null;
    }

    /** The object must be desired already, so that the watch keeps it from now on. */
    Optional<LiveObject> find(ObjectName name) {
        synchronized (this) {
            if (!others.contains(name.toString())) {
                return Optional.ofNullable(held.get(name));
            }
        }
        Optional<LiveObject> fetched = kube.get(type, name).map(object -> new LiveObject(type, object, tracking));
        synchronized (this) {
            if (others.remove(name.toString())) {
                fetched.ifPresent(this::hold);
            }
            return Optional.ofNullable(held.get(name));
        }
    }

    synchronized List<LiveObject> trackedBy(String instance) {
        List<LiveObject> tracked = new ArrayList<>();
        for (ObjectName name : byInstance.getOrDefault(instance, Set.of())) {
            tracked.add(requireNonNull(held.get(name)));
        }
        return tracked;
    }

    /** Returns the version that is held, where it is the same. */
    LiveObject offer(ObjectNode object) {
        long version = Versions.of(object);
        ObjectName name = ObjectName.of(object);
        synchronized (this) {
            LiveObject known = held.get(name);
            if (known != null && known.resourceVersion().equals(Json.text(object, "metadata", "resourceVersion"))) {
                return known;
            }
        }
        LiveObject offered = new LiveObject(type, object, tracking);
        LiveObject before;
        synchronized (this) {
            before = held.get(name);
            // What the watch has passed already may have been deleted since.
            if (unlisted != null || version <= reached || isStale(version, before)) {
                return offered;
            }
            hold(offered);
        }
        wakeAll(name, before, offered.instance());
        return offered;
    }

    /** Lets go of an object that nobody desires any more, unless it is tracked. */
    synchronized void release(ObjectName name) {
        LiveObject known = held.get(name);
        if (known != null && !isTracked(known) && !isDesired(name)) {
            drop(name);
            others.add(name.toString());
        }
    }

    /** Drops an object that is known to be gone, unless a successor has taken its name. */
    void gone(LiveObject object) {
        synchronized (this) {
            LiveObject known = held.get(object.name());
            if (known == null || !known.uid().equals(object.uid())) {
                return;
            }
            drop(object.name());
        }
        wakeAll(object.name(), object, "");
    }

    @Override
    public boolean wants(ObjectNode object) {
        return isKept(ObjectName.of(object), trackerOf(object));
    }

    @Override
    public synchronized void passedOver(ObjectNode metadataOnly) {
        ObjectName name = ObjectName.of(metadataOnly);
        reached = Math.max(reached, Versions.of(metadataOnly));
        if (unlisted != null) {
            unlisted.remove(name);
        }
        drop(name);
        others.add(name.toString());
    }

    /** The instance that tracks an object which has no owner, or "". */
    private String trackerOf(ObjectNode object) {
        return Json.at(object, "metadata", "ownerReferences").isEmpty() ? tracking.instanceOf(object) : "";
    }

    private boolean isKept(ObjectName name, String instance) {
        return (!instance.isEmpty() && surroundings.serves(instance)) || isDesired(name);
    }

    @Override
    public void changed(ObjectNode object) {
        Metrics.CLUSTER_EVENTS.increment(kube.server(), type.group(), type.kind());
        ObjectName name = ObjectName.of(object);
        long version = Versions.of(object);
        String instance = trackerOf(object);
        LiveObject before;
        synchronized (this) {
            reached = Math.max(reached, version);
            before = held.get(name);
            if (unlisted != null) {
                unlisted.remove(name);
            }
            if (unlisted == null
                    ? isStale(version, before)
                    : before != null
                            && before.resourceVersion().equals(Json.text(object, "metadata", "resourceVersion"))) {
                return;
            }
            if (isKept(name, instance)) {
                hold(new LiveObject(type, object, tracking));
            } else {
                passedOver(object);
            }
            if (unlisted != null) {
                return;
            }
        }
        var difference = before == null || !object.has("status")
                ? StatusChurn.Difference.BEYOND_STATUS
                : StatusChurn.Difference.between(before.tree(), object);
        synchronized (this) {
            if (!churn.admit(name, difference, Instant.now())) {
                concernedBy(name, before, instance).forEach(this::putOff);
                return;
            }
        }
        wakeAll(name, before, instance);
    }

    private synchronized void putOff(String instance) {
        if (wakeLater.isEmpty()) {
            CompletableFuture.delayedExecutor(StatusChurn.DELAY.toMillis(), TimeUnit.MILLISECONDS)
                    .execute(this::wakePutOff);
        }
        wakeLater.add(instance);
    }

    private void wakePutOff() {
        Set<String> due;
        synchronized (this) {
            due = Set.copyOf(wakeLater);
            wakeLater.clear();
        }
        due.forEach(surroundings::wake);
    }

    @Override
    public void deleted(ObjectNode object) {
        ObjectName name = ObjectName.of(object);
        LiveObject before;
        synchronized (this) {
            reached = Math.max(reached, Versions.of(object));
            before = held.get(name);
            if (before != null
                    && !before.uid().equals(Json.text(object, "metadata", "uid"))
                    && isStale(Versions.of(object), before)) {
                return;
            }
            drop(name);
            others.remove(name.toString());
            churn.forget(name);
        }
        wakeAll(name, before, "");
    }

    @Override
    public synchronized void listing() {
        unlisted = new HashSet<>(held.keySet());
        others.clear();
        churn.clear();
        reached = Versions.UNKNOWN;
    }

    @Override
    public void listed() {
        Set<String> tracked;
        synchronized (this) {
            for (ObjectName name : requireNonNullElse(unlisted, Set.<ObjectName>of())) {
                drop(name);
            }
            unlisted = null;
            problem = null;
            tracked = Set.copyOf(byInstance.keySet());
        }
        surroundings.listed(type, tracked);
    }

    @Override
    public void failed(Problem failure) {
        synchronized (this) {
            // The wording of a network fault varies from try to try; the first one stands for them all.
            if (problem != null && problem.reason() == failure.reason()) {
                return;
            }
            problem = failure;
        }
        surroundings.failed(type);
    }

    private static boolean isStale(long version, @Nullable LiveObject known) {
        return known != null && Versions.isStale(version, Versions.parse(known.resourceVersion()));
    }

    private static boolean isTracked(LiveObject object) {
        return !object.instance().isEmpty() && !object.isOwned();
    }

    private boolean isDesired(ObjectName name) {
        return !surroundings.desiring(ResourceKey.of(type.groupKind(), name)).isEmpty();
    }

    @GuardedBy("this")
    private void hold(LiveObject object) {
        drop(object.name());
        others.remove(object.name().toString());
        held.put(object.name(), object);
        if (isTracked(object)) {
            byInstance
                    .computeIfAbsent(object.instance(), instance -> new HashSet<>(4))
                    .add(object.name());
        }
    }

    @GuardedBy("this")
    private void drop(ObjectName name) {
        LiveObject old = held.remove(name);
        Set<ObjectName> siblings = old == null ? null : byInstance.get(old.instance());
        if (old != null && siblings != null && siblings.remove(name) && siblings.isEmpty()) {
            byInstance.remove(old.instance());
        }
    }

    private void wakeAll(ObjectName name, @Nullable LiveObject before, String instance) {
        concernedBy(name, before, instance).forEach(surroundings::wake);
    }

    private Set<String> concernedBy(ObjectName name, @Nullable LiveObject before, String instance) {
        Set<String> concerned = new HashSet<>(surroundings.desiring(ResourceKey.of(type.groupKind(), name)));
        concerned.add(instance);
        concerned.add(before == null ? "" : before.instance());
        concerned.remove("");
        return concerned;
    }

    @Override
    public void close() {
        watch.close();
    }
}
