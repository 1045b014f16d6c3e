package dev.plumb.controller.observe;

import dev.plumb.api.Internal;
import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.cluster.Cluster;
import dev.plumb.api.cluster.Clusters;
import dev.plumb.api.config.Installation;
import dev.plumb.api.model.Application;
import dev.plumb.api.model.ApplicationStatus;
import dev.plumb.api.model.Condition;
import dev.plumb.api.model.HealthStatus;
import dev.plumb.api.model.ResourceKey;
import dev.plumb.api.problem.Problem;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.project.ProjectRules;
import dev.plumb.api.project.SyncWindows;
import dev.plumb.api.source.Freshness;
import dev.plumb.controller.compare.AppContext;
import dev.plumb.controller.compare.Comparer;
import dev.plumb.controller.compare.Comparison;
import dev.plumb.controller.decide.Deletion;
import dev.plumb.controller.decide.Handover;
import dev.plumb.controller.decide.Observation;
import dev.plumb.controller.decide.Rendering;
import dev.plumb.controller.decide.RestMark;
import dev.plumb.controller.decide.StatusSize;
import dev.plumb.controller.decide.Step;
import dev.plumb.controller.desired.Desired;
import dev.plumb.controller.inspect.KnownNeighbours;
import dev.plumb.controller.plan.Memo;
import dev.plumb.controller.plan.Neighbours;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Observes one Application, again and again. All that it holds between passes is cached work, so losing it only costs
 * time. Used by one pass at a time, unless a method says otherwise.
 */
@Internal
public final class Observer {
    private static final Duration VIEW_REPLACED_WITHIN = Duration.ofMillis(100);

    private final AppSurroundings surroundings;
    private final Freshening freshening;
    private final RenderAccount account;
    private final Renders renders;
    private final DependencyReader dependencies;
    private final DemandSlot demands;
    private final Orphans.Count orphans;
    private volatile Set<ApiType> sweptTypes = Set.of();

    /** What all the observers of one process share. */
    public record Shared(AppSurroundings surroundings, DemandSurvey survey, Orphans orphans, HeldManifests manifests) {
        public Shared(AppSurroundings surroundings) {
            this(surroundings, new DemandSurvey(surroundings), new Orphans(surroundings), new HeldManifests());
        }
    }

    /** @param wake asks for another pass, from any thread */
    public Observer(Shared shared, Freshening freshening, Runnable wake) {
        surroundings = shared.surroundings();
        this.freshening = freshening;
        account = new RenderAccount(shared.manifests());
        renders = new Renders(surroundings, freshening, account, wake);
        dependencies = new DependencyReader(surroundings, account, wake);
        demands = new DemandSlot(shared.survey(), wake);
        orphans = shared.orphans().new Count();
    }

    /** Stops its renders, and gives back their memory. For any thread. */
    public void close() {
        account.close();
    }

    public Seen observe(Application app) {
        Instant now = surroundings.clock().instant();
        Installation installation = surroundings.installation();
        noteRequestsOf(app);
        boolean deleting = Deletion.isUnderWay(app, now);
        if (deleting && (!Deletion.hasWork(app) || isUnregistered(app, installation))) {
            return only(new Observation.NothingToDelete(now));
        }
        AppContext context;
        try {
            ProjectRules project = ProjectRules.of(installation, app.spec().projectName());
            Cluster cluster = Clusters.of(installation).resolve(app.spec().destination());
            // What a project once allowed is still cleaned up, so a deletion asks only where the Application lives.
            Optional<Condition> refusal = deleting
                    ? project.checkApplicationNamespace(app.key())
                            .map(problem -> Condition.of(Condition.DELETION_ERROR, problem.text()))
                    : AppContext.refusal(app, project, cluster);
            if (refusal.isPresent()) {
                return blocked(
                        now,
                        refusal.get().type(),
                        new Problem(Reason.INVALID_INPUT, refusal.get().message(), ""));
            }
            context = contextOf(app, installation, project, cluster, now).orElse(null);
            if (context == null) {
                return new Seen(
                        new Observation.Incomplete(now), Optional.empty(), Optional.of(now.plus(VIEW_REPLACED_WITHIN)));
            }
        } catch (ProblemException e) {
            return blocked(now, Condition.INVALID_SPEC, e.problem());
        }
        try {
            return (deleting ? remains(context) : current(context))
                    .orElseGet(() -> new Seen(new Observation.Incomplete(now), Optional.empty(), retryAt(now)));
        } catch (ProblemException e) {
            return blocked(now, Condition.COMPARISON_ERROR, e.problem());
        }
    }

    /** Whether the Application's {@link RestMark} holds. Any fault is left for {@link #observe} to report. */
    public Glance glance(Application app) {
        Installation installation = surroundings.installation();
        try {
            ProjectRules project = ProjectRules.of(installation, app.spec().projectName());
            Cluster cluster = Clusters.of(installation).resolve(app.spec().destination());
            return !RestMark.holds(app, installation)
                            || AppContext.refusal(app, project, cluster).isPresent()
                    ? Glance.CHANGED
                    : contextOf(
                                    app,
                                    installation,
                                    project,
                                    cluster,
                                    surroundings.clock().instant())
                            .map(this::glance)
                            .orElse(Glance.CHANGED);
        } catch (ProblemException e) {
            return Glance.CHANGED;
        }
    }

    private Glance glance(AppContext context) {
        context.link().kube().requireAnswer();
        if (!follow(context, List.of())) {
            return Glance.PENDING;
        }
        return RestMark.holdsForObjects(context.app(), context.view().trackedBy(context.instance()))
                ? Glance.UNCHANGED
                : Glance.DRIFTED;
    }

    /** Empty while the view of the cluster is being replaced. */
    private Optional<AppContext> contextOf(
            Application app, Installation installation, ProjectRules project, Cluster cluster, Instant now) {
        return surroundings
                .view(cluster, installation, app.key())
                .map(view -> new AppContext(app, installation, project, cluster, view.link(), view.view(), now));
    }

    /** The same observation after a step. A sync has changed the cluster, so the same render is compared again. */
    public Observation after(Step step, Seen seen) {
        if (!(step instanceof Step.OfSync) || !(seen.observation() instanceof Observation.Current before)) {
            return seen.observation();
        }
        try {
            Seen.Access access = seen.access().orElseThrow();
            Rendering newest =
                    comparedAgain(before.newest(), desired -> renders.compareNewest(access.context(), desired));
            Rendering selected = before.selected().equals(before.newest())
                    ? newest
                    : comparedAgain(
                            before.selected(), desired -> access.comparer().compare(access.context(), desired));
            return before.comparedAgain(newest, selected, surroundings.clock().instant());
        } catch (ProblemException e) {
            return new Observation.Blocked(surroundings.clock().instant(), Condition.COMPARISON_ERROR, e.problem());
        }
    }

    private static Rendering comparedAgain(Rendering before, Function<Desired, Comparison> compare) {
        return before instanceof Rendering.Done done
                ? new Rendering.Done(
                        done.release(),
                        done.rendered(),
                        compare.apply(done.comparison().desired()))
                : before;
    }

    /** See {@link Freshening#noteRequestsOf}. */
    public void noteRequestsOf(Application app) {
        freshening.noteRequestsOf(app, surroundings.clock().instant());
    }

    /** Takes the types in which a sweep has found this Application's objects, from any thread. True if they are news. */
    public boolean sweepFound(Set<ApiType> types) {
        boolean news = !types.equals(sweptTypes);
        sweptTypes = Set.copyOf(types);
        return news;
    }

    private Optional<Seen> current(AppContext context) {
        // Asked first, so that a silent cluster costs no render, and holds no thread that other clusters need.
        context.link().kube().requireAnswer();
        Renders.Render newest = renders.newest(context).orElse(null);
        Renders.Render selected =
                newest == null ? null : renders.selected(context, newest).orElse(null);
        if (newest == null || selected == null) {
            return Optional.empty();
        }
        StatusSize statusSize = StatusSize.of(context.installation().parameters());
        statusSize.requireRoomFor(newest.desired());
        if (!follow(
                context,
                selected.equals(newest) ? List.of(newest.desired()) : List.of(newest.desired(), selected.desired()))) {
            return Optional.empty();
        }
        Rendering newestState = newest.compare(context);
        Rendering selectedState = selected.equals(newest) ? newestState : selected.compare(context);
        Freshness reached = newest.ended().freshness();
        Instant listed = reached.listedSince();
        Neighbours known = neighbours(context);
        SyncWindows windows = SyncWindows.of(context.project(), context.app(), context.cluster());
        Neighbours neighbours = demands.poll(
                known, Handover.ofPrunes(context.app(), selectedState, known, windows, context.now()), context, listed);
        var observation = new Observation.Current(
                context.now(),
                new Observation.Rules(
                        windows,
                        context.installation().parameters(),
                        statusSize,
                        context.installation().namespace()),
                freshening.listing(listed, selected.ended().freshness().listedSince()),
                newestState,
                selectedState,
                neighbours,
                dependencies.read(context, newestState, Collections.max(List.of(listed, renders.changedAt()))),
                orphans.of(context, newestState.comparison().items().keySet(), listed));
        freshening.served(reached);
        return Optional.of(new Seen(
                observation,
                Optional.of(new Seen.Access(context, selected.comparer(), neighbours)),
                retryAt(context.now())));
    }

    private Optional<Seen> remains(AppContext context) {
        Application app = context.app();
        Desired hooks = Deletion.hasHooks(app)
                ? DeletionHookSource.find(context, renders).orElse(null)
                : Desired.NOTHING;
        if (hooks == null || !follow(context, List.of(hooks))) {
            return Optional.empty();
        }
        Comparer comparer = new Comparer();
        lookForMissing(context);
        Comparison tracked = comparer.compare(context, Desired.NOTHING);
        Neighbours neighbours = demands.poll(
                neighbours(context),
                Handover.ofCascade(app, tracked),
                context,
                freshening.freshness().listedSince());
        return Optional.of(new Seen(
                new Observation.Remains(
                        context.now(),
                        context.cluster(),
                        renders.withRandomValuesInUse(context, hooks),
                        tracked,
                        neighbours),
                Optional.of(new Seen.Access(context, comparer, neighbours)),
                retryAt(context.now())));
    }

    /** Has the view watch every type that may hold the Application's objects. False while one is still being listed. */
    private boolean follow(AppContext context, List<Desired> desired) {
        // An operation records new types before it applies them, so that none is forgotten in a crash.
        List<ApiType> unlisted = Stream.concat(
                        Memo.ANNOTATION.read(context.app().metadata()).types().stream(), sweptTypes.stream())
                .filter(type -> context.project()
                        .permitsKind(new ResourceKey(type.group(), type.kind(), type.namespaced() ? "any" : "", "")))
                .filter(type -> type.namespaced() || context.cluster().manages(""))
                .toList();
        return context.view().follow(context.instance(), context.interest(desired, unlisted));
    }

    // An apply whose reply was lost may have created an object that the watch has not reported yet.
    private static void lookForMissing(AppContext context) {
        List<ApplicationStatus.Resource> missing = context.app().status().resources().stream()
                .filter(resource ->
                        resource.health() != null && resource.health().status() == HealthStatus.MISSING)
                .filter(resource -> context.sees(resource.key()))
                .toList();
        context.link().forEach(missing, resource -> context.kube()
                .findType(resource.key().groupKind(), resource.version())
                .ifPresent(type -> context.kube()
                        .get(type, resource.key().objectName())
                        .ifPresent(object -> context.view().offer(type, object))));
    }

    private Neighbours neighbours(AppContext context) {
        return new KnownNeighbours(context, surroundings::applications, surroundings::confirmedApplications);
    }

    /** A time that has passed belongs to something that this observation did not need, since that would have been retried. */
    private Optional<Instant> retryAt(Instant now) {
        return Stream.of(renders.retryTimes(), dependencies.retryTimes(), demands.retryAt().stream())
                .flatMap(times -> times)
                .filter(now::isBefore)
                .min(Comparator.naturalOrder());
    }

    private static boolean isUnregistered(Application app, Installation installation) {
        try {
            Clusters.of(installation).resolve(app.spec().destination());
            return false;
        } catch (ProblemException e) {
            return e.reason() == Reason.NOT_FOUND;
        }
    }

    private static Seen blocked(Instant now, String conditionType, Problem problem) {
        return only(new Observation.Blocked(now, conditionType, problem));
    }

    private static Seen only(Observation observation) {
        return new Seen(observation, Optional.empty(), Optional.empty());
    }
}
