package dev.plumb.controller.app;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.plumb.api.cluster.Cluster;
import dev.plumb.api.cluster.Clusters;
import dev.plumb.api.config.Installation;
import dev.plumb.api.model.Application;
import dev.plumb.api.model.Condition;
import dev.plumb.api.model.Names;
import dev.plumb.api.model.SyncPolicy;
import dev.plumb.api.problem.Problem;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.project.ProjectRules;
import dev.plumb.api.source.Freshness;
import dev.plumb.controller.apply.Deleter;
import dev.plumb.controller.compare.AppContext;
import dev.plumb.controller.compare.Compared;
import dev.plumb.controller.compare.Comparer;
import dev.plumb.controller.compare.Comparison;
import dev.plumb.controller.desired.Desired;
import dev.plumb.controller.kube.Versions;
import dev.plumb.controller.plan.DriftRecord;
import dev.plumb.controller.plan.Pin;
import dev.plumb.controller.plan.Probation;
import dev.plumb.controller.queue.Outcome;
import dev.plumb.controller.queue.WorkQueue;
import dev.plumb.controller.status.Draft;
import dev.plumb.controller.status.StatusReport;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.MDC;

/** One look at one Application: compare, act, and write down what changed. */
final class Pass {
    private static final Duration LOOK_AGAIN = Duration.ofSeconds(5);
    private static final String COMPARISON = "comparison";

    private final Services services;
    private final AppState state;
    private final Draft draft;
    private final Instant now;
    private final Timers timers;
    private List<Compared> drifted = List.of();
    // Whether it ended for want of a render or a list.
    private boolean awaitsInputs;

    Pass(Services services, AppState state, Application app, Instant now) {
        this.services = services;
        this.state = state;
        this.now = now;
        draft = new Draft(app, services.writer(), now);
        timers = new Timers(now);
    }

    Outcome run(Installation installation) {
        try {
            return look(installation);
        } finally {
            if (!awaitsInputs) {
                state.warmup.end();
            }
            state.leftAt = Versions.parse(draft.stored().metadata().resourceVersion());
        }
    }

    private Outcome look(Installation installation) {
        Application app = draft.stored();
        boolean finalizing = app.metadata().isBeingDeleted()
                && OperationDriver.active(app, now).isEmpty();
        Finalization finalization = new Finalization(services, state, draft, timers);
        if (finalizing && !finalization.isDue(installation)) {
            return Outcome.SETTLED;
        }
        noteRequests(app);
        if (state.priority() == WorkQueue.Priority.URGENT || app.operation() != null || finalizing) {
            state.warmup.end();
        }
        AppContext context;
        try {
            ProjectRules project = ProjectRules.of(installation, app.spec().projectName());
            Cluster cluster = Clusters.of(installation).resolve(app.spec().destination());
            Condition refusal = finalizing
                    ? null
                    : AppContext.refusal(app, project, cluster).orElse(null);
            if (refusal != null) {
                return giveUp(refusal, Reason.INVALID_INPUT);
            }
            Destinations.Watched watched = services.destinations().of(cluster, installation);
            if (!watched.share().holds(app.key().instanceName(installation.namespace()))) {
                // That cache holds none of its objects, which would look as if all were gone.
                awaitsInputs = true;
                return new Outcome.CheckAgain(Duration.ofMillis(100), "it is being handed over");
            }
            context = new AppContext(app, installation, project, cluster, watched.link(), watched.cache(), now);
        } catch (ProblemException e) {
            return finalizing
                    ? finalization.blocked(e.problem())
                    : giveUp(Condition.of(Condition.INVALID_SPEC, e.getMessage()), e.reason());
        }
        return finalizing ? finalization.run(context) : reconcileOrGiveUp(context);
    }

    /** A refresh annotation and a new operation each ask for a listing that begins after they were made. */
    private void noteRequests(Application app) {
        boolean refresh = app.metadata().annotations().containsKey(Names.REFRESH);
        boolean hard = app.metadata().annotation(Names.REFRESH).equals("hard");
        if (!refresh) {
            state.refreshSeen = null;
        } else if (state.refreshSeen == null
                || (hard && state.freshness().renderedSince().isBefore(state.refreshSeen))) {
            state.refreshSeen = now;
            state.want(hard ? Freshness.hard(now) : Freshness.since(now), WorkQueue.Priority.URGENT);
        }
        if (OperationDriver.active(app, now)
                .filter(operation -> operation.syncResult() == null)
                .isEmpty()) {
            state.operationSeen = null;
        } else if (state.operationSeen == null) {
            state.operationSeen = now;
            state.want(Freshness.since(now), WorkQueue.Priority.URGENT);
        }
    }

    private Outcome reconcileOrGiveUp(AppContext context) {
        try {
            return reconcile(context);
        } catch (ProblemException e) {
            giveUp(Condition.of(Condition.COMPARISON_ERROR, e.getMessage()), e.reason());
            return new Outcome.Retry(e.problem());
        }
    }

    /** Reports that nothing can be compared, and ends an operation that cannot go on. */
    @CanIgnoreReturnValue
    private Outcome giveUp(Condition why, Reason reason) {
        draft.report(StatusReport.unknown(draft.app(), now));
        draft.conditions(COMPARISON, List.of(why));
        new OperationDriver(draft, timers, now).obstruct(new Problem(reason, why.type() + ": " + why.message(), ""));
        serveRefresh();
        draft.save();
        state.operationSeen = null;
        return timers.outcome();
    }

    private Outcome reconcile(AppContext context) {
        Renders renders = new Renders(services, state, context, timers);
        Renders.Ended wanted = renders.wanted().orElse(null);
        Optional<Pin> pin = wanted == null ? Optional.empty() : pin(wanted);
        Renders.Ended own = wanted == null || pin.isEmpty()
                ? wanted
                : renders.pinned(pin.get(), wanted).orElse(null);
        if (wanted == null || own == null || !follow(context, wanted, own)) {
            awaitsInputs = true;
            return timers.outcome();
        }
        state.pinned = pin.isEmpty() ? null : state.pinned;
        MDC.put("revision", wanted.side() == null ? "" : wanted.side().release().label());
        review(wanted.freshness());
        Comparison comparison = report(context, wanted);
        noteDrift(wanted, comparison);
        countOrphans(context, comparison, wanted.freshness());
        Automation automation = new Automation(services, state, draft, timers, context);
        if (automation.act(wanted, comparison, own)) {
            comparison = report(context, wanted);
        }
        automation.review(wanted, comparison);
        releaseAbandonedHooks(context, comparison);
        if (wanted.isAsFreshAs(state.refreshSeen)) {
            serveRefresh();
        }
        save();
        state.compared = true;
        state.served(wanted.freshness());
        return timers.outcome();
    }

    private Optional<Pin> pin(Renders.Ended wanted) {
        Application app = draft.stored();
        return OperationDriver.active(app, now)
                .map(operation -> Pin.of(operation, app.spec()))
                .or(() -> Optional.ofNullable(wanted.side())
                        .flatMap(side -> Probation.of(app).keptInsteadOf(side.release()))
                        .map(Pin::of));
    }

    private boolean follow(AppContext context, Renders.Ended wanted, Renders.Ended own) {
        List<Desired> desired = Stream.of(wanted.side(), own.side())
                .filter(Objects::nonNull)
                .map(Side::desired)
                .toList();
        return context.view()
                .follow(context.instance(), context.interest(desired, Finalization.unlistedTypes(context, state)));
    }

    private void review(Freshness reached) {
        if (!reached.renderedSince().equals(state.reviewed.renderedSince())) {
            state.comparer.forgetAll();
        } else if (!reached.equals(state.reviewed)) {
            state.comparer.forgetDoubts();
        }
        state.reviewed = reached;
    }

    private Comparison report(AppContext context, Renders.Ended wanted) {
        Side side = wanted.side();
        Comparison comparison = side == null ? new Comparer().compare(context, Desired.NOTHING) : side.compare(context);
        if (side == null) {
            draft.report(StatusReport.unrendered(context, draft.app(), comparison));
            draft.conditions(
                    COMPARISON,
                    List.of(Condition.of(
                            Condition.COMPARISON_ERROR,
                            "Failed to load target state: "
                                    + requireNonNull(wanted.problem()).text())));
        } else {
            draft.report(StatusReport.of(context, draft.app(), side.rendered(), comparison));
            draft.conditions(COMPARISON, comparison.conditions());
            draft.annotate(Names.COMPARED_CONTENT, side.rendered().digest());
            Finalization.armHooks(draft, side.desired());
        }
        comparison.changesAt().ifPresent(time -> timers.at(time, "health changes with time"));
        if (comparison.isProvisional()) {
            timers.after(LOOK_AGAIN, "a kind may be served, or a webhook back");
        }
        return comparison;
    }

    private void noteDrift(Renders.Ended wanted, Comparison comparison) {
        Application stored = draft.stored();
        // What an operation does to the cluster is no drift, and neither is a change of what is compared.
        if (wanted.side() != null
                && stored.operation() == null
                && wanted.side().rendered().digest().equals(stored.metadata().annotation(Names.COMPARED_CONTENT))
                && Objects.equals(
                        stored.status().sync().comparedTo(),
                        draft.app().status().sync().comparedTo())) {
            drifted = DriftRecord.newlyDrifted(stored.status(), comparison);
        }
        DriftRecord record = DriftRecord.ANNOTATION.read(stored.metadata());
        if (!drifted.isEmpty()) {
            record = record.after(drifted, now);
            draft.remember(DriftRecord.ANNOTATION, record);
        }
        boolean healing = stored.spec()
                .syncPolicy()
                .automation()
                .filter(SyncPolicy.Automated::selfHeal)
                .isPresent();
        Instant ends = record.fightEndsAt(now).orElse(null);
        if (healing && ends != null) {
            draft.conditions("drift", List.of(record.fight()));
            timers.at(ends, "the fight may be over");
        }
    }

    private void countOrphans(AppContext context, Comparison comparison, Freshness reached) {
        if (!context.project().warnsOfOrphans()) {
            state.orphansCounted = Instant.MIN;
            return;
        }
        if (state.orphansCounted.isBefore(reached.listedSince())) {
            state.orphans = services.destinations()
                    .of(context.cluster(), context.installation())
                    .orphans()
                    .count(
                            context,
                            comparison.items().keySet(),
                            name -> services.home().applications().find(name).isPresent(),
                            reached.listedSince());
            state.orphansCounted = reached.listedSince();
        }
        if (state.orphans > 0) {
            draft.conditions(
                    "orphans",
                    List.of(Condition.of(
                            "OrphanedResourceWarning", "Application has " + state.orphans + " orphaned resources")));
        }
    }

    // Only once the end of their operation is stored: a hook's result is safe from then on.
    private void releaseAbandonedHooks(AppContext context, Comparison comparison) {
        if (draft.stored().operation() == null && draft.app().operation() == null) {
            comparison.stream()
                    .filter(item -> item.facts().heldAsHook())
                    .map(item -> requireNonNull(item.live()))
                    .filter(live -> live.instance().equals(context.instance()))
                    .forEach(live -> new Deleter(context.writingKube(), context.view()).release(live));
        }
    }

    private void serveRefresh() {
        if (state.refreshSeen != null) {
            draft.annotate(Names.REFRESH, "");
            draft.markReconciled();
        }
    }

    private void save() {
        if (draft.differsOnlyInRevision()) {
            Instant due = Objects.requireNonNullElseGet(
                    state.revisionDue, () -> services.nextRevisionWrite().apply(now));
            state.revisionDue = due;
            if (due.isAfter(now)) {
                timers.at(due, "the new revision is to be written");
                return;
            }
        }
        boolean refreshing = !draft.app().metadata().annotations().containsKey(Names.REFRESH);
        draft.save();
        state.revisionDue = null;
        state.refreshSeen = refreshing ? null : state.refreshSeen;
        if (!drifted.isEmpty()) {
            services.announcer().drifted(draft.stored(), drifted);
        }
    }
}
