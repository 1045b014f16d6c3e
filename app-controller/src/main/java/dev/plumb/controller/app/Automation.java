package dev.plumb.controller.app;

import static java.util.Objects.requireNonNull;

import dev.plumb.api.model.Application;
import dev.plumb.api.model.Condition;
import dev.plumb.api.model.Names;
import dev.plumb.api.model.Operation;
import dev.plumb.api.model.OperationState;
import dev.plumb.api.model.SyncPolicy;
import dev.plumb.api.model.SyncStatus;
import dev.plumb.api.problem.Problem;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.project.SyncWindows;
import dev.plumb.controller.brake.DeletionBrake;
import dev.plumb.controller.compare.AppContext;
import dev.plumb.controller.compare.Comparison;
import dev.plumb.controller.desired.SyncOptions;
import dev.plumb.controller.event.Events;
import dev.plumb.controller.plan.AutoSync;
import dev.plumb.controller.plan.DeletionGuard;
import dev.plumb.controller.plan.Memo;
import dev.plumb.controller.plan.Neighbours;
import dev.plumb.controller.plan.OperationStates;
import dev.plumb.controller.plan.Probation;
import dev.plumb.controller.plan.PruneOutlook;
import dev.plumb.controller.plan.Release;
import dev.plumb.controller.status.Draft;
import dev.plumb.controller.status.StatusWriter;
import dev.plumb.controller.sync.Attempt;
import dev.plumb.controller.sync.SyncRunner;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The acting half of a pass: starts, supersedes, rolls back and advances operations. */
final class Automation {
    private static final String BRAKE = "brake";

    private final Services services;
    private final AppState state;
    private final Draft draft;
    private final Timers timers;
    private final AppContext context;
    private final Instant now;
    private final OperationDriver driver;
    private final Neighbours neighbours;
    private final SyncWindows windows;
    private final Dependencies dependencies;

    /** A release, and how the cluster stands against it. */
    private record Seen(Side side, Comparison comparison) {}

    Automation(Services services, AppState state, Draft draft, Timers timers, AppContext context) {
        this.services = services;
        this.state = state;
        this.draft = draft;
        this.timers = timers;
        this.context = context;
        now = context.now();
        driver = new OperationDriver(draft, timers, now);
        neighbours = services.neighbours(context);
        windows = SyncWindows.of(context.project(), context.app());
        dependencies = new Dependencies(services, state, draft, context);
    }

    /**
     * Returns whether it may have changed the cluster.
     *
     * @param own the render for the running operation, or else for the release that automation keeps live
     */
    boolean act(Renders.Ended wanted, Comparison comparison, Renders.Ended own) {
        Seen newest = wanted.side() == null ? null : new Seen(wanted.side(), comparison);
        Seen seen = own.side() == null
                ? null
                : own.equals(wanted) ? newest : new Seen(own.side(), own.side().compare(context));
        dependencies.check();
        review(wanted, comparison);
        OperationState active = OperationDriver.active(draft.app(), now).orElse(null);
        if (active == null) {
            return seen != null
                    && newest != null
                    && !rollsBack(newest)
                    && isStillMeant(seen, newest)
                    && considerSync(seen, newest);
        } else if (active.syncResult() == null
                && active.finishedAt() == null
                && !(wanted.isAsFreshAs(state.operationSeen) && own.isAsFreshAs(state.operationSeen))) {
            driver.stopIfDue(active, context.installation().parameters(), Optional::empty);
        } else if (seen == null) {
            driver.obstruct(requireNonNull(own.problem()).about(Condition.COMPARISON_ERROR));
        } else {
            return carryOn(active, seen, newest);
        }
        return false;
    }

    // The pass may have set out to keep an older release, and have found since that the newest is good.
    private boolean isStillMeant(Seen seen, Seen newest) {
        boolean meant = seen.side().hasContentOf(newest.side()) || isRolledBack();
        if (!meant) {
            timers.after(Duration.ZERO, "the rollback is over");
        }
        return meant;
    }

    /** Brings what is remembered about releases and held deletions up to date with the status. */
    void review(Renders.Ended wanted, Comparison comparison) {
        Side side = wanted.side();
        Application app = draft.app();
        Probation probation = Probation.of(app);
        if (side != null
                && comparison.error().isEmpty()
                && Probation.patience(app).isPresent()) {
            probation = probation.observe(app, side.release(), now);
            probation
                    .deadline(app)
                    .filter(now::isBefore)
                    .ifPresent(deadline -> timers.at(deadline, "the release runs out of time"));
        }
        draft.remember(Probation.ANNOTATION, probation);
        draft.conditions("rollback", probation.conditions(app));
        if (side != null && probation.keptInsteadOf(side.release()).isEmpty()) {
            showBrake(app, comparison);
        }
    }

    private void showBrake(Application app, Comparison comparison) {
        SyncPolicy.Automated policy = app.spec().syncPolicy().automated();
        boolean pruning = app.operation() != null
                && Memo.of(app).filter(memo -> !memo.pruneHeld()).isPresent();
        PruneOutlook outlook = policy == null || !policy.prune() || pruning ? null : outlook(comparison);
        DeletionBrake.Pause pause = outlook == null || outlook.leavesNothing() ? null : outlook.pause();
        draft.annotate(Names.PAUSED_DELETION, pause == null ? "" : pause.digest());
        draft.annotate(DeletionBrake.OWNED_AT_PAUSE, pause == null ? "" : Integer.toString(pause.owned()));
        if (pause == null || outlook == null || !outlook.approved()) {
            draft.annotate(Names.APPROVED_DELETION, "");
        }
        draft.conditions(
                BRAKE,
                pause == null || outlook == null || outlook.approved()
                        ? List.of()
                        : List.of(Condition.of(
                                "DeletionPausedWarning",
                                pause.message() + ". Approve with: plumb app confirm-deletion " + app.name()
                                        + ", or revert the commit.")));
    }

    private PruneOutlook outlook(Comparison comparison) {
        Application app = draft.app();
        DeletionGuard guard = DeletionGuard.forPrune(
                app, comparison, SyncOptions.of(app.spec().syncPolicy().syncOptions()), neighbours);
        return PruneOutlook.of(
                app,
                comparison,
                isRolledBack() ? DeletionGuard.all(guard, DeletionGuard.KEEPS_DATA_IN_A_ROLLBACK) : guard);
    }

    private boolean isRolledBack() {
        return Probation.of(draft.app()).bad() != null;
    }

    private AutoSync autoSync(Seen seen) {
        return new AutoSync(
                draft.app(),
                seen.side().release(),
                seen.comparison(),
                outlook(seen.comparison()),
                context.installation().parameters());
    }

    private boolean considerSync(Seen seen, Seen newest) {
        // Content that comes back after other content is new again, even if nothing had to be synced in between.
        Memo.of(draft.app())
                .filter(memo -> !memo.content().equals(seen.side().release().content())
                        && seen.comparison().syncStatus() == SyncStatus.SYNCED)
                .ifPresent(memo -> draft.remember(Memo.ANNOTATION, memo.withContent("")));
        AutoSync.Decision decision = autoSync(seen).decide(now);
        if (decision instanceof AutoSync.Refuse refusal) {
            draft.conditions("sync", List.of(Condition.of(Condition.SYNC_ERROR, refusal.message())));
        } else if (decision instanceof AutoSync.NotBefore wait) {
            timers.at(wait.time(), "self-heal backs off");
        } else if (decision instanceof AutoSync.Start start && mayStart(start.operation())) {
            return begin(OperationStates.begun(start.operation(), now), seen, newest);
        }
        return false;
    }

    private boolean mayStart(Operation operation) {
        if (!windows.allows(now, operation.initiatedBy())) {
            windows.nextChange(now).ifPresent(time -> timers.at(time, "a sync window changes"));
            return false;
        }
        return !isRelease(operation) || dependencies.areReady();
    }

    /** Whether automation is putting new content live, as opposed to healing or restoring. */
    private boolean isRelease(Operation operation) {
        return operation.initiatedBy().automated()
                && operation.sync() != null
                && operation.sync().resources().isEmpty()
                && !restores(operation);
    }

    private boolean restores(Operation operation) {
        return Probation.isRollback(operation) || (operation.initiatedBy().automated() && isRolledBack());
    }

    private boolean begin(OperationState begun, Seen seen, @Nullable Seen newest) {
        Operation operation = begun.operation();
        if (operation.sync() == null) {
            driver.end(begun, Optional.empty(), "The operation has no sync field, and Plumb knows no other kind.");
            return false;
        }
        Application app = draft.app();
        Release release = seen.side().release();
        boolean automated = operation.initiatedBy().automated();
        Memo memo = Memo.begin(
                app,
                begun,
                release,
                seen.comparison(),
                new Memo.Circumstances(
                        UUID.randomUUID().toString(),
                        newest == null ? "" : newest.side().release().content(),
                        automated
                                && operation.sync().prune()
                                && outlook(seen.comparison()).isHeld(),
                        restores(operation)));
        if (Probation.patience(app).isPresent()) {
            Probation probation = Probation.of(app).begin(operation, release);
            draft.remember(Probation.ANNOTATION, probation);
            draft.conditions("rollback", probation.conditions(app));
        }
        if (!memo.pruneHeld() && operation.sync().prune() && !operation.sync().dryRun()) {
            List.of(Names.PAUSED_DELETION, Names.APPROVED_DELETION).forEach(key -> draft.annotate(key, ""));
            draft.conditions(BRAKE, List.of());
        }
        driver.pin(begun, release, memo);
        state.operationSeen = null;
        driver.advance(attempt(seen).orElseThrow(StatusWriter.Outdated::new));
        return true;
    }

    private Optional<Attempt> attempt(Seen seen) {
        Application app = draft.app();
        return OperationDriver.active(app, now)
                .filter(active ->
                        active.syncResult() != null && active.operation().sync() != null)
                .map(active -> new Attempt(
                        context,
                        seen.side().comparer(),
                        seen.comparison(),
                        active,
                        Memo.of(app).orElseGet(() -> Memo.inherited(active)),
                        neighbours));
    }

    private boolean carryOn(OperationState active, Seen seen, @Nullable Seen newest) {
        Supplier<Optional<SyncRunner>> runner = () -> attempt(seen).map(driver::runner);
        if (driver.stopIfDue(active, context.installation().parameters(), runner)) {
            return true;
        }
        Optional<String> reason = reasonToGiveWay(active, seen, newest);
        if (reason.isPresent()
                && runner.get().filter(SyncRunner::hasRunningHook).isEmpty()) {
            return giveWay(active, runner.get().map(SyncRunner::abandon), reason.get(), newest);
        } else if (driver.waits(active, windows)) {
            return false;
        }
        Condition error = seen.comparison().error().orElse(null);
        if (error != null) {
            driver.obstruct(new Problem(Reason.INVALID_INPUT, error.type() + ": " + error.message(), ""));
            return false;
        } else if (active.syncResult() == null) {
            return mayStart(active.operation()) && begin(active, seen, newest);
        }
        // Where it is to give way, only its running hook is being waited for, and nothing more is started.
        if (reason.isEmpty()) {
            brakeIfPrunesGrew(active, seen);
            attempt(seen).ifPresent(driver::advance);
        }
        return reason.isEmpty();
    }

    // One commit can render differently later on: a remote base moves, or a chart sees other kinds in the cluster.
    private void brakeIfPrunesGrew(OperationState active, Seen seen) {
        Memo memo = Memo.of(draft.app()).orElseGet(() -> Memo.inherited(active));
        if (active.operation().initiatedBy().automated()
                && Memo.prunesIn(seen.comparison()) > memo.prunes()
                && outlook(seen.comparison()).isHeld()) {
            draft.remember(Memo.ANNOTATION, memo.withPruneHeld());
        }
    }

    /** Why an operation that is waiting should end instead. */
    private Optional<String> reasonToGiveWay(OperationState active, Seen seen, @Nullable Seen newest) {
        Application app = draft.app();
        if (active.syncResult() == null && active.finishedAt() == null) {
            return Optional.empty();
        } else if (app.metadata().isBeingDeleted()) {
            return Optional.of("Operation terminated: the Application is being deleted");
        } else if (Memo.of(app)
                .map(Memo::destination)
                .filter(to -> !to.equals(app.spec().destination()))
                .isPresent()) {
            return Optional.of("Operation terminated: the destination has changed");
        } else if (newest == null
                || !active.operation().initiatedBy().automated()
                || newest.comparison().error().isPresent()
                || !windows.allows(now, active.operation().initiatedBy())) {
            return Optional.empty();
        }
        Release wanted = newest.side().release();
        if (Probation.of(app).condemn(app, wanted, now).isPresent()) {
            return Optional.of("Operation terminated: the release is rolled back");
        }
        boolean known = Memo.of(app)
                .filter(memo -> memo.basis().equals(wanted.content()))
                .isPresent();
        return newest.side().hasContentOf(seen.side()) || known
                ? Optional.empty()
                : Optional.of("Superseded by " + wanted.label());
    }

    private boolean giveWay(
            OperationState active,
            Optional<List<OperationState.ResourceResult>> results,
            String reason,
            @Nullable Seen newest) {
        driver.end(active, results, reason);
        Application app = draft.app();
        if (newest == null
                || app.metadata().isBeingDeleted()
                || rollsBack(newest)
                || app.spec().syncPolicy().automation().isEmpty()) {
            return true;
        }
        // Also where nothing differs any more: the later waves and hooks have not run yet.
        AutoSync successor = autoSync(newest);
        if (!successor.prunes().leavesNothing() && mayStart(successor.fullSync())) {
            services.announcer().tell(app, Events.Severity.NORMAL, "OperationSuperseded", reason);
            begin(OperationStates.begun(successor.fullSync(), now), newest, newest);
        }
        return true;
    }

    /** Requests the return to the last healthy release, where the newest has failed its probation. */
    private boolean rollsBack(Seen newest) {
        Application app = draft.app();
        Probation condemned =
                Probation.of(app).condemn(app, newest.side().release(), now).orElse(null);
        if (condemned == null || !windows.allows(now, new Operation.Initiator("", true))) {
            Optional.ofNullable(condemned)
                    .flatMap(held -> windows.nextChange(now))
                    .ifPresent(time -> timers.at(time, "a sync window changes"));
            return false;
        }
        draft.remember(Probation.ANNOTATION, condemned);
        draft.conditions("rollback", condemned.conditions(app));
        draft.operation(OperationStates.begun(condemned.rollback(app), now));
        draft.save();
        services.announcer()
                .tell(
                        app,
                        Events.Severity.WARNING,
                        "RolledBack",
                        condemned.conditions(app).get(0).message());
        return true;
    }
}
