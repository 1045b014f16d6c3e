package dev.plumb.controller.live;

import static java.util.Objects.requireNonNull;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.model.ResourceKey;
import dev.plumb.api.problem.Problem;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.controller.kube.KubeClient;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** The live view of one cluster for the controller: a watch for each type in use that has one, and for no other. */
public final class ClusterCache implements LiveView, AutoCloseable {
    private final KubeClient kube;
    private final List<String> namespaces;
    private final Tracking tracking;
    private final Predicate<String> serves;
    private final Consumer<String> wake;
    private final Map<String, Interest> interests = new ConcurrentHashMap<>();
    private final Map<ResourceKey, Set<String>> desiring = new ConcurrentHashMap<>();
    // By type, then by namespace; "" stands for all namespaces.
    private final Map<ApiType, Map<String, KindCache>> kinds = new ConcurrentHashMap<>();

    // The types in use that have no watch verb.
    private final Set<ApiType> unwatchable = ConcurrentHashMap.newKeySet();
    private final UnwatchedKinds unwatched;

    // A pass may still hold a cache that has been replaced. Written under the lock.
    private volatile boolean closed;

    /** @param namespaces the only ones that may be read, or none for the whole cluster */
    public ClusterCache(
            KubeClient kube,
            List<String> namespaces,
            Tracking tracking,
            Predicate<String> serves,
            Consumer<String> wake) {
        this.serves = serves;
        this.kube = kube;
        this.namespaces = namespaces;
        this.tracking = tracking;
        this.wake = wake;
        unwatched = new UnwatchedKinds(kube, tracking, wake);
    }

    @Override
    public boolean follow(String instance, Interest interest) {
        if (!interest.equals(interests.get(instance))) {
            // Discovery may make a request, so it is asked outside the lock.
            Set<ApiType> lackingWatch = interest.types().stream()
                    .filter(type -> !kube.discovery().isWatchable(type)
                            && kube.discovery().isReadable(type))
                    .collect(Collectors.toSet());
            replaceInterest(instance, interest, lackingWatch);
        }
        if (closed) {
            // No watch here will ever wake the instance, so its next pass must find the cache that replaced this one.
            wake.accept(instance);
            return false;
        }
        boolean ready = true;
        for (ApiType type : interest.types()) {
            if (unwatchable.contains(type)) {
                unwatched.wakeLater(instance);
            }
            for (KindCache cache : kinds.getOrDefault(type, Map.of()).values()) {
                Problem problem = cache.problem().orElse(null);
                if (problem != null && problem.reason() != Reason.NOT_FOUND) {
                    throw new ProblemException(
                            problem.reason() == Reason.FORBIDDEN
                                    ? problem.about("cannot list " + type.groupKind())
                                    : problem);
                }
                // A type that is no longer served has no objects.
                ready &= problem != null || cache.isReady();
            }
        }
        return ready;
    }

    /** Forgets an Application that was deleted or went to another cluster. */
    public synchronized void unfollow(String instance) {
        replaceInterest(instance, new Interest(Set.of(), Set.of()), Set.of());
        interests.remove(instance);
    }

    private synchronized void replaceInterest(String instance, Interest interest, Set<ApiType> lackingWatch) {
        unwatchable.addAll(lackingWatch);
        Interest old = interests.put(instance, interest);
        for (ResourceKey key : interest.desired()) {
            desiring.merge(key, Set.of(instance), (known, added) -> Stream.concat(known.stream(), added.stream())
                    .collect(Collectors.toUnmodifiableSet()));
        }
        if (!closed) {
            interest.types().stream()
                    .filter(type -> !unwatchable.contains(type))
                    .forEach(type -> kinds.computeIfAbsent(type, this::startWatching));
        }
        for (ResourceKey key : old == null ? Set.<ResourceKey>of() : old.desired()) {
            if (!interest.desired().contains(key)) {
                release(instance, key);
            }
        }
    }

    private void release(String instance, ResourceKey key) {
        desiring.computeIfPresent(key, (same, known) -> {
            Set<String> rest =
                    known.stream().filter(other -> !other.equals(instance)).collect(Collectors.toUnmodifiableSet());
            return rest.isEmpty() ? null : rest;
        });
        kinds.keySet().stream().filter(type -> key.is(type.groupKind())).forEach(type -> cacheOf(type, key.objectName())
                .ifPresent(cache -> cache.release(key.objectName())));
    }

    private Map<String, KindCache> startWatching(ApiType type) {
        List<String> scopes = type.namespaced() && !namespaces.isEmpty() ? namespaces : List.of("");
        return scopes.stream()
                .distinct()
                .collect(Collectors.toUnmodifiableMap(
                        namespace -> namespace,
                        namespace -> KindCache.start(kube, type, namespace, tracking, new Wakener())));
    }

    /** Ends the watches that no Application needs any more. */
    public synchronized void dropUnused() {
        Set<ApiType> used = interests.values().stream()
                .flatMap(interest -> interest.types().stream())
                .collect(Collectors.toSet());
        unwatchable.retainAll(used);
        for (ApiType type : List.copyOf(kinds.keySet())) {
            if (!used.contains(type)) {
                requireNonNull(kinds.remove(type)).values().forEach(KindCache::close);
            }
        }
    }

    /** Whether the server answers, and no watch is failing for want of an answer. */
    public boolean isConnected() {
        return kube.answers()
                && caches().flatMap(cache -> cache.problem().stream())
                        .noneMatch(problem ->
                                problem.reason() == Reason.UNAVAILABLE || problem.reason() == Reason.UNAUTHENTICATED);
    }

    /** How many objects are held. */
    public int size() {
        return caches().mapToInt(KindCache::size).sum();
    }

    private Stream<KindCache> caches() {
        return kinds.values().stream().flatMap(scopes -> scopes.values().stream());
    }

    public Set<ApiType> watchedTypes() {
        return Set.copyOf(kinds.keySet());
    }

    private Optional<KindCache> cacheOf(ApiType type, ObjectName name) {
        Map<String, KindCache> scopes = kinds.getOrDefault(type, Map.of());
        return Optional.ofNullable(scopes.getOrDefault("", scopes.get(name.namespace())));
    }

    @Override
    public Optional<LiveObject> find(ApiType type, ObjectName name) {
        return unwatchable.contains(type)
                ? unwatched.find(type, name)
                : cacheOf(type, name).filter(cache -> !isUnserved(cache)).flatMap(cache -> cache.find(name));
    }

    private static boolean isUnserved(KindCache cache) {
        return cache.problem()
                .filter(problem -> problem.reason() == Reason.NOT_FOUND)
                .isPresent();
    }

    @Override
    public Collection<LiveObject> trackedBy(String instance) {
        Interest interest = interests.get(instance);
        Set<ApiType> followed = interest == null ? Set.of() : interest.types();
        Map<ResourceKey, LiveObject> tracked = new HashMap<>();
        kinds.forEach((type, scopes) -> {
            boolean own = followed.contains(type);
            // Watches kept for other Applications find strays for free, but never in place of the instance's own
            // version.
            if (own || followed.stream().noneMatch(other -> other.groupKind().equals(type.groupKind()))) {
                scopes.values().stream()
                        .filter(cache -> own ? !isUnserved(cache) : cache.isReady())
                        .forEach(cache ->
                                cache.trackedBy(instance).forEach(object -> tracked.putIfAbsent(object.key(), object)));
            }
        });
        if (interest != null) {
            followed.stream()
                    .filter(unwatchable::contains)
                    .flatMap(type -> unwatched.trackedBy(instance, type, interest.desired()).stream())
                    .forEach(object -> tracked.put(object.key(), object));
        }
        return tracked.values();
    }

    @Override
    public LiveObject offer(ApiType type, ObjectNode object) {
        return cacheOf(type, ObjectName.of(object))
                .map(cache -> cache.offer(object))
                .orElseGet(() -> new LiveObject(type, object, tracking));
    }

    @Override
    public void noteDeletion(LiveObject object) {
        kube.get(object.type(), object.name())
                .ifPresentOrElse(
                        remaining -> offer(object.type(), remaining),
                        () -> cacheOf(object.type(), object.name()).ifPresent(cache -> cache.gone(object)));
        if (unwatchable.contains(object.type())) {
            wake.accept(object.instance());
        }
    }

    /** Wakes every instance that follows this cache, so that it turns to the next one. */
    @Override
    public void close() {
        synchronized (this) {
            closed = true;
            caches().forEach(KindCache::close);
        }
        interests.keySet().forEach(wake);
    }

    private final class Wakener implements KindCache.Surroundings {
        @Override
        public Set<String> desiring(ResourceKey key) {
            return desiring.getOrDefault(key, Set.of());
        }

        @Override
        public boolean serves(String instance) {
            return serves.test(instance);
        }

        @Override
        public void wake(String instance) {
            wake.accept(instance);
        }

        @Override
        public void listed(ApiType type, Set<String> tracking) {
            // An instance that follows a type which is still being listed can do nothing yet, and that list will wake
            // it.
            Set<ApiType> listing = kinds.entrySet().stream()
                    .filter(kind -> kind.getValue().values().stream().anyMatch(KindCache::isListing))
                    .map(Map.Entry::getKey)
                    .collect(Collectors.toSet());
            interests.forEach((instance, interest) -> {
                if ((interest.types().contains(type) || tracking.contains(instance))
                        && Collections.disjoint(interest.types(), listing)) {
                    wake.accept(instance);
                }
            });
            tracking.stream()
                    .filter(instance -> !interests.containsKey(instance))
                    .forEach(wake);
        }

        @Override
        public void failed(ApiType type) {
            if (kinds.getOrDefault(type, Map.of()).values().stream().anyMatch(ClusterCache::isUnserved)) {
                kube.discovery().forget(type.group());
            }
            interests.forEach((instance, interest) -> {
                if (interest.types().contains(type)) {
                    wake.accept(instance);
                }
            });
        }
    }
}
