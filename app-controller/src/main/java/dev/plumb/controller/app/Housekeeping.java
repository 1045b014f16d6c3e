package dev.plumb.controller.app;

import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.cluster.Clusters;
import dev.plumb.api.config.Home;
import dev.plumb.api.config.Installation;
import dev.plumb.api.config.Settings;
import dev.plumb.api.model.GroupKind;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.source.Freshness;
import dev.plumb.controller.ignore.ResourceFilter;
import dev.plumb.controller.live.Sweep;
import dev.plumb.controller.queue.Daemons;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the Application loop does by the clock: polling Git, sweeping for objects of kinds that are not watched, and ending unused watches. */
final class Housekeeping implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Housekeeping.class);
    private static final Duration DEFAULT_POLL = Duration.ofMinutes(2);
    private static final Duration FIRST_SWEEP = Duration.ofMinutes(2);
    private static final Duration SWEEP_EVERY = Duration.ofMinutes(30);

    /** A zero interval turns that kind of refresh off. */
    record Polling(Duration every, Duration jitter, Duration hardEvery) {
        static Polling of(Installation installation) {
            try {
                Settings settings = installation.settings();
                Duration every = settings.duration(
                        "timeout.reconciliation",
                        settings.duration(
                                "repo.server.timeout",
                                installation.parameters().duration("repo.server.timeout", DEFAULT_POLL)));
                return new Polling(
                        every,
                        settings.duration("timeout.reconciliation.jitter", every.dividedBy(10)),
                        settings.duration("timeout.hard.reconciliation", Duration.ZERO));
            } catch (ProblemException e) {
                LOG.warn("Polling at the default interval. {}", e.getMessage());
                return new Polling(DEFAULT_POLL, Duration.ZERO, Duration.ZERO);
            }
        }
    }

    private final Home home;
    private final Destinations destinations;
    private final Collection<ScheduledApp> apps;
    private final BiConsumer<ScheduledApp, Freshness> refresh;
    private final HookJanitor janitor;
    private final InstantSource clock;
    private final ScheduledExecutorService timer = Daemons.timer("housekeeping");
    private final ExecutorService sweepers = Daemons.pool("sweep", 2);

    @GuardedBy("this")
    private final Map<String, Future<?>> timers = new HashMap<>();

    @GuardedBy("this")
    private Polling polling = new Polling(Duration.ZERO, Duration.ZERO, Duration.ZERO);

    @GuardedBy("this")
    private Instant lastRevisionWrite = Instant.MIN;

    Housekeeping(
            Home home,
            Destinations destinations,
            Collection<ScheduledApp> apps,
            BiConsumer<ScheduledApp, Freshness> refresh,
            HookJanitor janitor,
            InstantSource clock) {
        this.janitor = janitor;
        this.clock = clock;
        this.home = home;
        this.destinations = destinations;
        this.apps = apps;
        this.refresh = refresh;
    }

    /** Starts the timers, and follows a change of the settings. */
    synchronized void schedule() {
        Installation installation = home.installation();
        after(Duration.ZERO, () -> destinations.retain(Clusters.of(installation)));
        if (timers.isEmpty()) {
            repeat("sweep", FIRST_SWEEP, () -> SWEEP_EVERY, () -> destinations
                    .all()
                    .forEach(cluster -> sweepers.execute(() -> sweep(cluster))));
        }
        Polling wanted = Polling.of(installation);
        if (!wanted.equals(polling)) {
            polling = wanted;
            Supplier<Duration> interval = () -> wanted.every()
                    .plusMillis(
                            wanted.every().isZero()
                                    ? 0
                                    : ThreadLocalRandom.current()
                                            .nextLong(wanted.jitter().toMillis() + 1));
            repeat("poll", interval.get(), interval, () -> refreshAll(Freshness.since(clock.instant())));
            repeat("hard", wanted.hardEvery(), wanted::hardEvery, () -> refreshAll(Freshness.hard(clock.instant())));
        }
    }

    // All ask for the same listing, so a repository costs one request however many Applications it has.
    private void refreshAll(Freshness freshness) {
        apps.forEach(app -> refresh.accept(app, freshness));
    }

    private synchronized void repeat(String name, Duration first, Supplier<Duration> then, Runnable task) {
        Optional.ofNullable(timers.remove(name)).ifPresent(old -> old.cancel(false));
        if (!first.isZero() && !timer.isShutdown()) {
            timers.put(
                    name,
                    timer.schedule(
                            () -> {
                                repeat(name, then.get(), then, task);
                                task.run();
                            },
                            first.toMillis(),
                            TimeUnit.MILLISECONDS));
        }
    }

    synchronized void after(Duration delay, Runnable task) {
        if (!timer.isShutdown()) {
            var unused = timer.schedule(task, delay.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    /** Reserves the time at which one Application may write a revision that changed nothing. */
    synchronized Instant nextRevisionWrite(Instant now) {
        lastRevisionWrite = revisionPace().next(now, lastRevisionWrite);
        return lastRevisionWrite;
    }

    /** To be told of a push, a start or a hand-over before the Applications that it did not touch reserve their times. */
    synchronized void expectRevisionWrites(int untouched) {
        lastRevisionWrite = Collections.max(
                List.of(lastRevisionWrite, clock.instant().plus(revisionPace().pauseBefore(untouched))));
    }

    @GuardedBy("this")
    private RevisionPace revisionPace() {
        return new RevisionPace(apps.size(), polling.every().isZero() ? DEFAULT_POLL : polling.every());
    }

    private void sweep(Destinations.Watched cluster) {
        String server = cluster.link().cluster().server();
        try {
            Installation installation = home.installation();
            cluster.cache().dropUnused();
            cluster.link().kube().discovery().readVersion();
            Set<GroupKind> watched = cluster.cache().watchedTypes().stream()
                    .map(ApiType::groupKind)
                    .collect(Collectors.toSet());
            Map<String, Set<ApiType>> found = Sweep.trackedTypes(
                    cluster.link(),
                    cluster.tracking(),
                    type -> !watched.contains(type.groupKind())
                            && !ResourceFilter.of(installation).excludes(type.groupKind(), server),
                    List.of());
            Map<String, Set<ApiType>> unclaimed = new HashMap<>(found);
            for (ScheduledApp app : apps) {
                if (app.server().equals(server)
                        && app.sweepFound(requireNonNullElse(
                                unclaimed.remove(app.key().instanceName(installation.namespace())), Set.of()))) {
                    refresh.accept(app, Freshness.ANY);
                }
            }
            // An Application that left while no controller ran may have left a hook behind.
            janitor.lookAtTypes(
                    server, unclaimed.values().stream().flatMap(Set::stream).collect(Collectors.toSet()));
        } catch (ProblemException e) {
            LOG.debug("The sweep of {} is put off: {}", server, e.getMessage());
        }
    }

    @Override
    public synchronized void close() {
        timer.shutdownNow();
        sweepers.shutdownNow();
    }
}
