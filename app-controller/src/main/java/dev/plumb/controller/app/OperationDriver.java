package dev.plumb.controller.app;

import static java.util.Objects.requireNonNull;

import dev.plumb.api.config.Settings;
import dev.plumb.api.model.Application;
import dev.plumb.api.model.OperationState;
import dev.plumb.api.model.Phase;
import dev.plumb.api.problem.Problem;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.project.SyncWindows;
import dev.plumb.controller.plan.Memo;
import dev.plumb.controller.plan.OperationStates;
import dev.plumb.controller.plan.Release;
import dev.plumb.controller.status.Draft;
import dev.plumb.controller.status.StatusWriter;
import dev.plumb.controller.sync.Attempt;
import dev.plumb.controller.sync.Progress;
import dev.plumb.controller.sync.SyncRunner;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Moves an Application's operation through its states. Each is in the draft; the first is stored before any work. */
final class OperationDriver {
    private static final String TIMEOUT_KEY = "controller.sync.timeout.seconds";

    private final Draft draft;
    private final Timers timers;
    private final Instant now;

    OperationDriver(Draft draft, Timers timers, Instant now) {
        this.draft = draft;
        this.timers = timers;
        this.now = now;
    }

    /** The state of the operation that is under way or, if one is only requested, the state that it would begin in. */
    static Optional<OperationState> active(Application app, Instant now) {
        OperationState state = app.status().operationState();
        if (state != null && !state.phase().isFinished()) {
            return Optional.of(state);
        }
        return Optional.ofNullable(app.operation()).map(operation -> OperationStates.begun(operation, now));
    }

    /** What becomes of the operation when its objects cannot be rendered or compared. */
    void obstruct(Problem problem) {
        OperationState state = active(draft.app(), now).orElse(null);
        if (state == null) {
            return;
        }
        Instant due = OperationStates.retryDue(state).orElse(now);
        boolean underWay = state.finishedAt() == null && state.syncResult() != null;
        if (isCalledOff(state) || draft.app().metadata().isBeingDeleted()) {
            draft.operation(OperationStates.finished(state, Phase.FAILED, "Operation terminated", now));
        } else if (due.isAfter(now)) {
            timers.at(due, "the retry is due");
        } else if (underWay && (problem.reason() == Reason.UNAVAILABLE || problem.reason() == Reason.UNAUTHENTICATED)) {
            // Starting over would run finished hooks again, and one may have run whose result is not stored yet.
            draft.operation(OperationStates.saying(state, "waiting: " + problem.text()));
        } else {
            conclude(state, Phase.ERROR, problem.text());
        }
    }

    /** Fixes the operation's revisions and stores its first state, which is the claim to run it. */
    void pin(OperationState state, Release release, Memo memo) {
        draft.operation(OperationStates.pinned(state, release, draft.app().spec()));
        draft.remember(Memo.ANNOTATION, memo);
        draft.save();
    }

    /** Stops the operation if someone asked for that or its time is up. Returns whether it did. */
    boolean stopIfDue(OperationState state, Settings parameters, Supplier<Optional<SyncRunner>> runner) {
        Duration limit = parameters.duration(TIMEOUT_KEY, Duration.ZERO);
        Instant deadline = state.startedAt().plus(limit);
        if (isCalledOff(state)) {
            end(state, runner.get().map(SyncRunner::terminate), "Operation terminated");
        } else if (!limit.isZero() && !deadline.isAfter(now)) {
            end(
                    state,
                    runner.get().map(SyncRunner::terminate),
                    "Operation terminated: it took longer than " + TIMEOUT_KEY);
        } else {
            if (!limit.isZero()) {
                timers.at(deadline, "the sync times out");
            }
            return false;
        }
        return true;
    }

    // Removing the request by hand is how people free a stuck operation.
    private boolean isCalledOff(OperationState state) {
        return state.phase() == Phase.TERMINATING || draft.app().operation() == null;
    }

    /** Ends the operation as Failed, with no retry. */
    void end(OperationState state, Optional<List<OperationState.ResourceResult>> results, String why) {
        draft.operation(OperationStates.finished(
                results.map(all -> OperationStates.withResults(state, all)).orElse(state), Phase.FAILED, why, now));
    }

    /** Whether the operation must wait, for its retry or for a sync window. One whose retry is due starts over. */
    boolean waits(OperationState state, SyncWindows windows) {
        Instant due = OperationStates.retryDue(state).orElse(null);
        if (due != null && due.isAfter(now)) {
            timers.at(due, "the retry is due");
        } else if (due != null) {
            draft.operation(OperationStates.restarted(state));
            timers.after(Duration.ZERO, "the retry begins");
        } else if (!windows.allows(now, state.operation().initiatedBy())) {
            draft.operation(OperationStates.saying(state, "Sync operation blocked by sync window"));
            windows.nextChange(now).ifPresent(time -> timers.at(time, "a sync window changes"));
        } else {
            return false;
        }
        return true;
    }

    SyncRunner runner(Attempt attempt) {
        return new SyncRunner(attempt, progress -> {
            record(attempt.state(), progress);
            draft.save();
            // Someone may have asked for it to stop in the meantime.
            if (draft.stored().operation() == null) {
                throw new StatusWriter.Outdated();
            }
        });
    }

    void advance(Attempt attempt) {
        Progress progress;
        try {
            progress = runner(attempt).advance();
        } catch (ProblemException e) {
            conclude(requireNonNull(draft.app().status().operationState()), Phase.ERROR, e.getMessage());
            return;
        }
        record(attempt.state(), progress);
    }

    private void record(OperationState state, Progress progress) {
        OperationState next = OperationStates.withResults(state, progress.results());
        if (progress.phase().isFinished()) {
            conclude(next, progress.phase(), progress.message());
        } else {
            draft.operation(OperationStates.saying(next, progress.message()));
            Optional.ofNullable(progress.checkAgain()).ifPresent(delay -> timers.after(delay, progress.message()));
        }
    }

    void conclude(OperationState state, Phase phase, String message) {
        OperationState next = OperationStates.concluded(state, phase, message, Instant.now());
        draft.operation(next);
        OperationStates.retryDue(next).ifPresent(due -> timers.at(due, "the retry is due"));
    }
}
