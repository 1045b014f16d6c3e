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
import dev.plumb.api.model.Destination;
import dev.plumb.api.model.Names;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.model.Source;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.secret.AgeKeys;
import dev.plumb.api.source.Freshness;
import dev.plumb.api.source.ManifestSource;
import dev.plumb.api.source.Push;
import dev.plumb.controller.act.StepRunner;
import dev.plumb.controller.customization.ScriptLibrary;
import dev.plumb.controller.decide.Dependencies;
import dev.plumb.controller.event.Events;
import dev.plumb.controller.kube.KubeClient;
import dev.plumb.controller.live.Tracking;
import dev.plumb.controller.metrics.SyncMetrics;
import dev.plumb.controller.observe.Observer;
import dev.plumb.controller.plan.DependsOn;
import dev.plumb.controller.queue.Outcome;
import dev.plumb.controller.queue.WorkQueue;
import dev.plumb.controller.record.ClusterRecorder;
import dev.plumb.controller.share.Share;
import dev.plumb.controller.status.Announcer;
import dev.plumb.controller.status.StatusWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * Keeps every Application equal to Git.
 *
 * <p>A pass holds its Application's lock, so moving between {@link PassQueues} cannot put two workers on one key.
 */
public final class AppController implements AutoCloseable {
    // Long enough for the Applications that a push names to go live before the others are looked at.
    private static final Duration HEAD_START = Duration.ofMillis(300);
    // A repository with no more Applications than this is not worth searching for the one that a push has touched.
    private static final int FEW = 4;

    private final Home home;
    private final Events events;
    private final Destinations destinations;
    private final InstantSource clock = InstantSource.system();
    private final ScheduledApp.Shared shared;
    private final HookJanitor janitor;
    private final Housekeeping housekeeping;
    private final Map<ObjectName, ScheduledApp> apps = new ConcurrentHashMap<>();
    private final Map<ObjectName, List<ObjectName>> dependencies = new ConcurrentHashMap<>();
    private final PassQueues queues;
    private final List<Subscription> subscriptions = new ArrayList<>();
    private final AtomicReference<List<Object>> configuration = new AtomicReference<>(List.of());

    private volatile Share share = Share.NOTHING;

    private AppController(Home home, KubeClient kube, ManifestSource source) {
        this.home = home;
        queues = new PassQueues(home, this::groupOf, this::pass);
        events = new Events(kube, StatusWriter.MANAGER);
        destinations = new Destinations(kube, this::liveChanged, this::outageChanged);
        janitor = new HookJanitor(home, destinations);
        housekeeping = new Housekeeping(home, destinations, apps.values(), this::refresh, janitor, clock);
        Announcer announcer = new Announcer(events);
        SyncMetrics metrics = new SyncMetrics(source, home::installation);
        var writer = new StatusWriter(kube, home.applications(), (before, after) -> {
            announcer.written(before, after);
            metrics.written(before, after);
        });
        shared = new ScheduledApp.Shared(
                new Observer.Shared(
                        new WatchedSurroundings(home, source, destinations, new RecentApplications(home), clock)),
                new StepRunner(kube),
                () -> new ClusterRecorder(writer, announcer, housekeeping::nextRevisionWrite),
                Warmup.Limits.standard(),
                new MissedCommits(source),
                scheduled -> enqueue(scheduled, scheduled.priority()));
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
        for (ScheduledApp scheduled : List.copyOf(apps.values())) {
            String instance = instanceOf(scheduled.key());

            if (old.holds(instance) && !next.holds(instance)) {
                scheduled.lock().lock();
                try {
                    destinations.unfollow(scheduled.server(), instance);
                    apps.replace(scheduled.key(), scheduled, scheduled.blank());
                    scheduled.retire();
                    scheduled.warmup().end();
                } finally {
                    scheduled.lock().unlock();
                }
            }
        }
        if (!next.equals(Share.NOTHING)) {
            destinations.serve(next);
            // Pushes may have gone by unheard.
            Freshness now = Freshness.since(clock.instant());
            housekeeping.expectRevisionWrites((int) apps.keySet().stream()
                    .map(this::instanceOf)
                    .filter(instance -> next.holds(instance) && !old.holds(instance))
                    .count());
            apps.values()
                    .forEach(scheduled ->
                            refresh(scheduled, old.holds(instanceOf(scheduled.key())) ? Freshness.ANY : now));
        }
    }

    /** Refreshes the Applications that follow what was pushed, first those whose value files or folder it names. */
    public void pushed(Push push) {
        PushAudience<ScheduledApp> audience = PushAudience.of(push, apps.values(), ScheduledApp::followed);
        Freshness freshness = Freshness.since(push.heardAt());
        List<ScheduledApp> others = audience.others();
        audience.named().forEach(named -> refresh(named, freshness, WorkQueue.Priority.URGENT));
        housekeeping.expectRevisionWrites(others.size());
        housekeeping.after(
                audience.named().isEmpty() ? Duration.ZERO : HEAD_START,
                () -> others.forEach(other -> lookForNews(other, push, others.size())));
    }

    /** For an Application that a push may have touched, though it names none of its paths. */
    private void lookForNews(ScheduledApp scheduled, Push push, int ofHowMany) {
        Freshness freshness = Freshness.since(push.heardAt());
        scheduled.request(freshness, WorkQueue.Priority.BACKGROUND);
        Optional<CompletableFuture<SettledRender.News>> news = scheduled.newsOf(freshness);
        if (news.isPresent()) {
            var unused = news.get().thenAccept(found -> follow(scheduled, found));
        } else if (scheduled.warmup().isWaiting() && push.changedPaths().isEmpty() && ofHowMany > FEW) {
            // Its pass asks Git which paths have changed.
            enqueue(scheduled, WorkQueue.Priority.BACKGROUND);
        } else {
            refresh(scheduled, freshness, ofHowMany > FEW ? WorkQueue.Priority.NORMAL : WorkQueue.Priority.URGENT);
        }
    }

    private void follow(ScheduledApp scheduled, SettledRender.News news) {
        if (news == SettledRender.News.CONTENT) {
            refresh(scheduled, Freshness.ANY, WorkQueue.Priority.URGENT);
        } else if (news == SettledRender.News.REVISION) {
            Instant now = clock.instant();
            scheduled
                    .reserveRevisionWrite(now)
                    .ifPresent(due -> housekeeping.after(
                            Duration.between(now, due).plusMillis(1),
                            () -> wake(scheduled.key(), WorkQueue.Priority.BACKGROUND)));
        }
    }

    private void refresh(ScheduledApp scheduled, Freshness freshness) {
        refresh(scheduled, freshness, WorkQueue.Priority.BACKGROUND);
    }

    private void refresh(ScheduledApp scheduled, Freshness freshness, WorkQueue.Priority priority) {
        // Another replica serves this refresh, so it must not count as urgent at a later hand-over.
        boolean foreign = !share.equals(Share.NOTHING) && !share.holds(instanceOf(scheduled.key()));
        scheduled.request(freshness, foreign ? WorkQueue.Priority.BACKGROUND : priority);
        if (priority == WorkQueue.Priority.URGENT || !scheduled.warmup().isWaiting()) {
            enqueue(scheduled, priority);
        }
    }

    private void applicationChanged(@Nullable StoredObject before, @Nullable StoredObject after) {
        ObjectName key = requireNonNull(after != null ? after : before).name();
        ScheduledApp scheduled = apps.get(key);
        if (scheduled != null && (after == null || !after.metadata().uid().equals(scheduled.uid()))) {
            apps.remove(key);
            scheduled.retire();
            shared.observing().surroundings().source().forget(key);
            scheduled.warmup().end();
            destinations.unfollow(scheduled.server(), instanceOf(key));
            if (share.holds(instanceOf(key))) {
                janitor.lookAtObjectsOf(instanceOf(key));
            }
            scheduled = null;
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
        if (after != null && scheduled == null) {
            WorkQueue.Priority priority =
                    share.holds(instanceOf(key)) ? WorkQueue.Priority.NORMAL : WorkQueue.Priority.BACKGROUND;
            List<Source> sources =
                    Binder.read(specOf(after), ApplicationSpec.class).allSources();
            scheduled = new ScheduledApp(key, after.metadata().uid(), sources, shared, priority);
            apps.put(key, scheduled);
            enqueue(scheduled, priority);
        } else if (scheduled != null) {
            if (!scheduled.warmup().hasEnded() && share.holds(instanceOf(key))) {
                // It may have no render yet that the edit could outdate.
                if (!specOf(before).equals(specOf(after))) {
                    scheduled.request(Freshness.since(clock.instant()), WorkQueue.Priority.NORMAL);
                }
                scheduled.stopWaiting();
            }
            addToQueue(scheduled, WorkQueue.Priority.URGENT);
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
            apps.values().forEach(scheduled -> enqueue(scheduled, WorkQueue.Priority.BACKGROUND));
        }
    }

    // The control namespace also holds sessions and other people's objects, whose changes concern no Application.
    private static List<Object> relevantPart(Installation installation) {
        return Stream.of(
                        installation.projects().stream(),
                        Stream.of(ScriptLibrary.of(installation)),
                        Stream.of("repository", "repo-creds", "cluster").map(installation::secretsOfType),
                        AgeKeys.secretsIn(installation).stream(),
                        Stream.of("cm", "cmd-params-cm", "ssh-known-hosts-cm", "tls-certs-cm", "gpg-keys-cm")
                                .map(name -> installation.settings("argocd-" + name)))
                .<Object>flatMap(part -> part)
                .toList();
    }

    private void liveChanged(String instance) {
        ScheduledApp scheduled =
                apps.get(Tracking.application(instance, home.installation().namespace()));
        if (scheduled == null) {
            janitor.lookAtObjectsOf(instance);
        } else if (!scheduled.warmup().isWaiting()) {
            enqueue(scheduled, scheduled.priorityOfLiveChange());
        }
    }

    private void outageChanged(String server) {
        apps.values().stream()
                .filter(scheduled -> scheduled.server().equals(server))
                .forEach(scheduled -> enqueue(scheduled, scheduled.priority()));
    }

    private void wake(ObjectName key, WorkQueue.Priority priority) {
        Optional.ofNullable(apps.get(key)).ifPresent(scheduled -> enqueue(scheduled, priority));
    }

    private void enqueue(ScheduledApp scheduled, WorkQueue.Priority priority) {
        scheduled.noteOutsideCause();
        addToQueue(scheduled, priority);
    }

    private void addToQueue(ScheduledApp scheduled, WorkQueue.Priority priority) {
        if (share.holds(instanceOf(scheduled.key()))) {
            queues.add(scheduled.line(), scheduled.key(), priority);
        }
    }

    // Admission webhooks, which are what usually hangs, tend to apply to whole namespaces.
    private String groupOf(ObjectName key) {
        return Optional.ofNullable(apps.get(key))
                .map(ScheduledApp::destinationNamespace)
                .orElse("");
    }

    private Outcome pass(PassQueues.Line line, ObjectName key) {
        ScheduledApp scheduled = apps.get(key);
        if (scheduled == null) {
            return Outcome.SETTLED;
        } else if (!scheduled.tryLock()) {
            return new Outcome.CheckAgain(Duration.ofMillis(100), "its pass in another queue has not ended");
        }
        MDC.put("application", key.toString());
        try {
            return home.applications()
                    .find(key)
                    .filter(stored -> share.holds(instanceOf(key)))
                    .filter(scheduled::takeCauseForPass)
                    .map(scheduled::read)
                    .filter(app -> app.metadata().uid().equals(scheduled.uid()) && !Dependencies.isSuspended(app))
                    .map(app -> pass(line, scheduled, app))
                    .orElse(Outcome.SETTLED);
        } catch (StatusWriter.Outdated e) {
            return new Outcome.CheckAgain(Duration.ofMillis(20), "the Application has changed");
        } finally {
            if (!apps.containsKey(key)) {
                destinations.unfollow(scheduled.server(), instanceOf(key));
            }
            MDC.clear();
            scheduled.lock().unlock();
        }
    }

    private Outcome pass(PassQueues.Line line, ScheduledApp scheduled, Application app) {
        String destination = serverOf(app.spec().destination(), home.installation());
        if (!destination.equals(scheduled.server())) {
            destinations.unfollow(scheduled.server(), instanceOf(scheduled.key()));
            scheduled.moveTo(destination);
        }
        janitor.lookBehind(app);
        if (!destination.equals(line.server())) {
            enqueue(scheduled, scheduled.priority());
            return Outcome.SETTLED;
        } else if (line.purpose() == PassQueues.Purpose.GLANCE) {
            return scheduled.glance(app);
        }
        Instant began = clock.instant();
        Outcome outcome = scheduled.pass(app);
        Metrics.APP_RECONCILE.observe(
                Duration.between(began, clock.instant()), app.metadata().namespace(), destination);
        return outcome;
    }

    // The pass reports a destination that cannot be resolved, which takes no request to it.
    static String serverOf(Destination destination, Installation installation) {
        try {
            return Clusters.of(installation).resolve(destination).server();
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
        apps.values().forEach(scheduled -> scheduled.warmup().end());
        apps.clear();
        queues.close();
        janitor.close();
        shared.observing().survey().close();
        destinations.close();
        events.close();
    }
}
