package dev.plumb.controller.app;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.plumb.api.cluster.Clusters;
import dev.plumb.api.cluster.StoredObject;
import dev.plumb.api.cluster.Subscription;
import dev.plumb.api.config.Home;
import dev.plumb.api.config.Installation;
import dev.plumb.api.json.Binder;
import dev.plumb.api.metrics.Metrics;
import dev.plumb.api.model.Application;
import dev.plumb.api.model.ApplicationSpec;
import dev.plumb.api.model.Names;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.repository.RepoUrls;
import dev.plumb.api.source.Freshness;
import dev.plumb.api.source.ManifestSource;
import dev.plumb.api.source.Push;
import dev.plumb.controller.event.Events;
import dev.plumb.controller.kube.KubeClient;
import dev.plumb.controller.kube.Versions;
import dev.plumb.controller.live.Tracking;
import dev.plumb.controller.metrics.SyncMetrics;
import dev.plumb.controller.plan.DependsOn;
import dev.plumb.controller.queue.Outcome;
import dev.plumb.controller.queue.WorkQueue;
import dev.plumb.controller.share.Share;
import dev.plumb.controller.status.Announcer;
import dev.plumb.controller.status.StatusWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * Keeps every Application equal to Git.
 *
 * <p>Each destination cluster has its own queue and workers, so one that hangs holds up no other. A pass holds its
 * Application's lock, so moving between clusters cannot put two workers on one key.
 */
public final class AppController implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(AppController.class);
    private static final String SKIP_RECONCILE = "argocd.argoproj.io/skip-reconcile";
    private static final int DEFAULT_WORKERS = 8;

    // Long enough for the Applications that a push names to go live before the others are looked at.
    private static final Duration HEAD_START = Duration.ofMillis(300);

    private final Home home;
    private final Events events;
    private final Destinations destinations;
    private final Services services;
    private final Housekeeping housekeeping;
    private final Map<ObjectName, AppState> states = new ConcurrentHashMap<>();
    private final Map<ObjectName, List<ObjectName>> dependencies = new ConcurrentHashMap<>();
    private final Map<String, WorkQueue<ObjectName>> queues = new ConcurrentHashMap<>();
    private final List<Subscription> subscriptions = new ArrayList<>();
    private final AtomicReference<List<Object>> configuration = new AtomicReference<>(List.of());

    private volatile Share share = Share.NOTHING;

    private AppController(Home home, KubeClient kube, ManifestSource source) {
        this.home = home;
        events = new Events(kube, StatusWriter.MANAGER);
        destinations = new Destinations(kube, this::liveChanged);
        housekeeping = new Housekeeping(home, destinations, states.values(), this::refresh);
        Announcer announcer = new Announcer(events);
        SyncMetrics metrics = new SyncMetrics(source, home::installation);
        services = new Services(
                home,
                source,
                Warmup.turnstile(),
                destinations,
                new StatusWriter(kube, home.applications(), (before, after) -> {
                    announcer.written(before, after);
                    metrics.written(before, after);
                }),
                announcer,
                state -> enqueue(state, state.priority()),
                housekeeping::nextRevisionWrite,
                new RecentApplications(home));
    }

    /**
     * Works on nothing until it is given a share.
     *
     * @param kube a client for the home cluster
     */
    public static AppController start(Home home, KubeClient kube, ManifestSource source) {
        AppController controller = new AppController(home, kube, source);
        controller.subscriptions.add(home.applications().subscribe(controller::applicationChanged));
        controller.subscriptions.add(home.onChange(controller::installationChanged));
        controller.subscriptions.add(new ProjectKeeper(home));
        controller.subscriptions.add(ClusterGauges.report(controller.destinations));
        controller.housekeeping.schedule();
        return controller;
    }

    /** Works on this share from now on. Returns once no pass is running on an Application outside it. */
    public void serve(Share next) {
        Share old = share;
        share = next;
        for (AppState state : List.copyOf(states.values())) {
            String instance = instanceOf(state.key);

            if (old.holds(instance) && !next.holds(instance)) {
                state.passing.lock();
                try {
                    destinations.unfollow(state.server, instance);
                    states.replace(state.key, state, state.blank());
                    state.warmup.end();
                } finally {
                    state.passing.unlock();
                }
            }
        }
        if (!next.equals(Share.NOTHING)) {
            destinations.serve(next);
            // Pushes may have gone by unheard.
            Freshness now = Freshness.since(Instant.now());
            states.values().forEach(state -> refresh(state, old.holds(instanceOf(state.key)) ? Freshness.ANY : now));
        }
    }

    /** Refreshes the Applications that follow what was pushed, first those whose folder it names. */
    public void pushed(Push push) {
        Set<String> repositories =
                push.repoUrls().stream().map(RepoUrls::identity).collect(Collectors.toSet());
        Map<String, Boolean> moved = new HashMap<>();
        List<AppState> named = new ArrayList<>();
        List<AppState> others = new ArrayList<>();
        for (AppState state : states.values()) {
            List<AppState.Followed> concerned = state.followed.stream()
                    .filter(source -> repositories.contains(source.repository())
                            && moved.computeIfAbsent(source.revision(), revision -> RepoUrls.moves(push, revision)))
                    .toList();
            if (!concerned.isEmpty()) {
                (concerned.stream().anyMatch(source -> push.changedPaths().stream()
                                        .anyMatch(source::holds))
                                ? named
                                : others)
                        .add(state);
            }
        }
        Freshness freshness = Freshness.since(push.heardAt());
        named.forEach(state -> refresh(state, freshness, WorkQueue.Priority.URGENT));
        housekeeping.after(
                named.isEmpty() ? Duration.ZERO : HEAD_START,
                () -> others.forEach(state -> refresh(state, freshness, WorkQueue.Priority.NORMAL)));
    }

    private void refresh(AppState state, Freshness freshness) {
        refresh(state, freshness, WorkQueue.Priority.BACKGROUND);
    }

    private void refresh(AppState state, Freshness freshness, WorkQueue.Priority priority) {
        // Another replica serves the wish, so it must not count as urgent at a later hand-over.
        boolean foreign = !share.equals(Share.NOTHING) && !share.holds(instanceOf(state.key));
        state.want(freshness, foreign ? WorkQueue.Priority.BACKGROUND : priority);
        if (priority == WorkQueue.Priority.URGENT || !state.warmup.isWaiting()) {
            enqueue(state, priority);
        }
    }

    private void applicationChanged(@Nullable StoredObject before, @Nullable StoredObject after) {
        ObjectName key = requireNonNull(after != null ? after : before).name();
        AppState state = states.get(key);
        if (state != null && (after == null || !after.metadata().uid().equals(state.uid))) {
            states.remove(key);
            state.warmup.end();
            destinations.unfollow(state.server, instanceOf(key));
            state = null;
        }
        List<ObjectName> needed = after == null ? List.of() : DependsOn.of(after.metadata());
        boolean rewired = !needed.equals(requireNonNullElse(
                needed.isEmpty() ? dependencies.remove(key) : dependencies.put(key, needed), List.of()));
        dependencies.forEach((dependant, awaited) -> {
            // A cycle may open or close anywhere along a chain.
            if (rewired || awaited.contains(key)) {
                wake(dependant, WorkQueue.Priority.NORMAL);
            }
        });
        if (after != null && state == null) {
            WorkQueue.Priority priority =
                    share.holds(instanceOf(key)) ? WorkQueue.Priority.NORMAL : WorkQueue.Priority.BACKGROUND;
            state = new AppState(key, after.metadata().uid(), Instant.now(), priority);
            state.follow(Binder.read(specOf(after), ApplicationSpec.class));
            states.put(key, state);
            enqueue(state, priority);
        } else if (state != null) {
            if (!state.warmup.hasEnded() && share.holds(instanceOf(key))) {
                // It may have no render yet that the edit could outdate.
                if (!specOf(before).equals(specOf(after))) {
                    state.want(Freshness.since(Instant.now()), WorkQueue.Priority.NORMAL);
                }
                state.warmup.end();
            }
            enqueue(state, WorkQueue.Priority.URGENT);
        }
    }

    private static JsonNode specOf(@Nullable StoredObject application) {
        return application == null
                ? MissingNode.getInstance()
                : application.tree().path("spec");
    }

    private void installationChanged(Installation installation) {
        List<Object> relevant = relevantPart(installation);
        if (!relevant.equals(configuration.getAndSet(relevant))) {
            housekeeping.schedule();
            states.values().forEach(state -> enqueue(state, WorkQueue.Priority.BACKGROUND));
        }
    }

    // The control namespace also holds sessions and other people's objects, whose changes concern no Application.
    private static List<Object> relevantPart(Installation installation) {
        return Stream.of(
                        installation.projects().stream(),
                        Stream.of("repository", "repo-creds", "cluster").map(installation::secretsOfType),
                        Stream.of("cm", "cmd-params-cm", "ssh-known-hosts-cm", "tls-certs-cm", "gpg-keys-cm")
                                .map(name -> installation.settings("argocd-" + name)))
                .<Object>flatMap(part -> part)
                .toList();
    }

    private void liveChanged(String instance) {
        AppState state =
                states.get(Tracking.application(instance, home.installation().namespace()));
        if (state != null && !state.warmup.isWaiting()) {
            // One that has not been compared yet was only waiting for a list.
            enqueue(state, state.compared ? WorkQueue.Priority.URGENT : state.priority());
        }
    }

    private void wake(ObjectName key, WorkQueue.Priority priority) {
        Optional.ofNullable(states.get(key)).ifPresent(state -> enqueue(state, priority));
    }

    private void enqueue(AppState state, WorkQueue.Priority priority) {
        if (!share.holds(instanceOf(state.key))) {
            return;
        }
        queues.computeIfAbsent(
                        state.server,
                        server -> new WorkQueue<>(
                                server.equals(Names.IN_CLUSTER_SERVER) ? "applications" : "applications " + server,
                                workers(),
                                key -> pass(server, key)))
                .add(state.key, priority);
    }

    private int workers() {
        try {
            return (int) Math.max(
                    1,
                    Math.min(
                            1_000,
                            home.installation().parameters().number("controller.status.processors", DEFAULT_WORKERS)));
        } catch (ProblemException e) {
            LOG.warn("{}", e.getMessage());
            return DEFAULT_WORKERS;
        }
    }

    private Outcome pass(String server, ObjectName key) {
        AppState state = states.get(key);
        if (state == null) {
            return Outcome.SETTLED;
        } else if (!state.passing.tryLock()) {
            return new Outcome.CheckAgain(Duration.ofMillis(100), "its pass in another cluster has not ended");
        }
        MDC.put("application", key.toString());
        try {

            return home.applications()
                    .find(key)
                    .filter(stored -> share.holds(instanceOf(key)))
                    .map(stored -> current(state, stored))
                    .filter(app -> app.metadata().uid().equals(state.uid)
                            && !app.metadata().annotation(SKIP_RECONCILE).equals("true"))
                    .map(app -> pass(server, state, app))
                    .orElse(Outcome.SETTLED);
        } catch (StatusWriter.Outdated e) {
            return new Outcome.CheckAgain(Duration.ofMillis(20), "the Application has changed");
        } catch (StatusWriter.Unwritten e) {
            state.leftAt = Long.MAX_VALUE;
            throw e;
        } finally {
            if (!states.containsKey(key)) {
                destinations.unfollow(state.server, instanceOf(key));
            }
            MDC.clear();
            state.passing.unlock();
        }
    }

    // The store is behind a lost reply, and behind any write while it lists anew. An operation must not go on from
    // there.
    private Application current(AppState state, StoredObject stored) {
        return Versions.parse(stored.metadata().resourceVersion()) < state.leftAt
                ? services.writer().reread(state.key)
                : stored.as(Application.class);
    }

    private Outcome pass(String server, AppState state, Application app) {
        Installation installation = home.installation();
        state.follow(app.spec());
        String destination = serverOf(app, installation);
        if (!destination.equals(server)) {
            if (!destination.equals(state.server)) {
                destinations.unfollow(state.server, instanceOf(state.key));
                state.server = destination;
            }
            enqueue(state, state.priority());
            return Outcome.SETTLED;
        }
        state.server = destination;
        Instant now = Instant.now();
        Outcome outcome = new Pass(services, state, app, now).run(installation);
        Metrics.APP_RECONCILE.observe(
                Duration.between(now, Instant.now()), app.metadata().namespace(), destination);
        return outcome;
    }

    // The pass reports a destination that cannot be resolved, which takes no request to it.
    private static String serverOf(Application app, Installation installation) {
        try {
            return Clusters.of(installation).resolve(app.spec().destination()).server();
        } catch (ProblemException unresolved) {
            return Names.IN_CLUSTER_SERVER;
        }
    }

    private String instanceOf(ObjectName key) {
        return key.instanceName(home.installation().namespace());
    }

    @Override
    public void close() {
        subscriptions.forEach(Subscription::close);
        housekeeping.close();
        states.values().forEach(state -> state.warmup.end());
        states.clear();
        queues.values().forEach(WorkQueue::close);
        destinations.close();
        events.close();
    }
}
