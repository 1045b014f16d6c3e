package dev.plumb.controller.sync;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.plumb.api.cluster.KubeException;
import dev.plumb.api.model.Condition;
import dev.plumb.api.model.OperationState;
import dev.plumb.api.model.Phase;
import dev.plumb.api.model.ResourceKey;
import dev.plumb.api.problem.Reason;
import dev.plumb.controller.compare.Compared;
import dev.plumb.controller.compare.Comparison;
import dev.plumb.controller.desired.Directives;
import dev.plumb.controller.desired.SyncOptions;
import dev.plumb.controller.plan.Approval;
import dev.plumb.controller.plan.SyncPlan;
import dev.plumb.controller.plan.Task;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Takes one attempt as far as it can go now. All that it knows between passes is in the results that it returns. */
public final class SyncRunner {
    private static final Duration SOON = Duration.ofMillis(150);
    private static final Duration LATER = Duration.ofSeconds(1);

    private final Attempt attempt;
    private final Consumer<Progress> checkpoint;
    private final SyncPlan plan;
    private final Results results;
    private final Hooks hooks;

    /** @param checkpoint stores the results so far, and throws if it cannot */
    public SyncRunner(Attempt attempt, Consumer<Progress> checkpoint) {
        this.attempt = attempt;
        this.checkpoint = checkpoint;
        plan = attempt.plan();
        results = new Results(attempt.result().resources());
        hooks = attempt.hooks();
    }

    public Progress advance() {
        try {
            return validate().orElseGet(this::runWaves);
        } catch (KubeException fault) {
            if (fault.reason() != Reason.UNAVAILABLE && !Faults.interrupts(fault) && !fault.isConflict()) {
                throw fault;
            }
            return waiting("waiting for the cluster: " + fault.problem().message(), LATER);
        }
    }

    /** Deletes the hooks that are still running. */
    public List<OperationState.ResourceResult> terminate() {
        for (Task.Hook hook : plan.hooks()) {
            if (results.isRunning(hook)) {
                hooks.delete(hook);
                results.record(hook, "", Phase.FAILED, "Terminated");
            } else if (results.isPending(hook)) {
                // It may have been created just before a crash.
                hooks.deleteIfStarted(hook);
            }
        }
        return abandon();
    }

    /** Whether a hook that this attempt has started is still at work. */
    public boolean hasRunningHook() {
        new WaveRunner(attempt, results, hooks).follow(plan.hooks());
        return plan.hooks().stream().anyMatch(results::isRunning);
    }

    /** Gives up an attempt that has no running hook. It deletes those that a next operation would take for its own. */
    public List<OperationState.ResourceResult> abandon() {
        new WaveRunner(attempt, results, hooks).follow(plan.hooks());
        List<Task.Hook> doomed = plan.hooks().stream()
                .filter(hook -> !attempt.sync().dryRun()
                        && results.of(hook)
                                .filter(result -> result.hookPhase() == Phase.SUCCEEDED)
                                .isPresent()
                        && hook.target().directives().cleanup().contains(Directives.Cleanup.ON_SUCCESS))
                .toList();
        doomed.forEach(hooks::delete);
        return results.all();
    }

    // Asked on every pass, since the project may change, and a kind become known, while the operation waits.
    private Optional<Progress> validate() {
        boolean fresh = results.all().isEmpty();
        if (fresh && SyncOptions.of(attempt.sync().syncOptions()).has("FailOnSharedResource=true")) {
            Optional<Condition> shared = attempt.comparison().conditions().stream()
                    .filter(each -> each.type().equals(Comparison.SHARED_RESOURCE))
                    .findFirst();
            if (shared.isPresent()) {
                return Optional.of(new Progress(
                        Phase.FAILED, "Shared resource found: " + shared.get().message(), List.of(), null));
            }
        }
        int failedBefore = results.failures().size();
        plan.tasks().filter(results::isPending).forEach(task -> Validation.objection(attempt, task)
                .ifPresent(why -> results.fail(task, why)));
        var namespace = new DestinationNamespace(
                attempt.context(), attempt.sync(), attempt.comparison().desired());
        Optional<ObjectNode> wanted = fresh ? namespace.wanted() : Optional.empty();
        wanted.flatMap(object -> attempt.context()
                        .project()
                        .checkResource(attempt.context().cluster(), namespace.key()))
                .ifPresent(problem ->
                        results.recordNamespace(namespace.key(), Results.FAILED, Phase.FAILED, problem.message()));
        if (results.failures().size() > failedBefore) {
            return Optional.of(new Progress(
                    Phase.FAILED,
                    "one or more synchronization tasks are not valid: " + reasons(),
                    results.all(),
                    null));
        }
        wanted.ifPresent(object -> namespace.apply(object, results));
        return Optional.empty();
    }

    private Progress runWaves() {
        WaveRunner runner = new WaveRunner(attempt, results, hooks);
        notePrunesDone();
        for (int i = 0; i < plan.waves().size(); i++) {
            List<Task> wave = plan.waves().get(i);
            // The last wave has nothing to hold back, so unless it has hooks it does not wait for health.
            boolean awaited = !attempt.sync().dryRun()
                    && (i < plan.waves().size() - 1 || wave.stream().anyMatch(Task.Hook.class::isInstance));
            if (awaited) {
                runner.follow(wave);
            }
            if (results.failures().isEmpty() || attempt.sync().dryRun()) {
                Optional<Progress> held = start(runner, wave);
                if (held.isPresent()) {
                    return held.get();
                }
            }
            if (awaited) {
                runner.follow(wave);
            }
            boolean failed = !results.failures().isEmpty();
            List<Task> running = wave.stream()
                    .filter(task -> awaited && results.isRunning(task) && (!failed || task instanceof Task.Hook))
                    .toList();
            if (!running.isEmpty()) {
                return waiting(waitingFor(running), null);
            }
        }
        return results.failures().isEmpty()
                ? finish(Phase.SUCCEEDED, "successfully synced (all tasks run)")
                : fail(runner);
    }

    private Optional<Progress> start(WaveRunner runner, List<Task> wave) {
        List<Task> unapproved = wave.stream()
                .filter(results::isPending)
                .filter(this::needsApproval)
                .toList();
        if (!unapproved.isEmpty()) {
            return Optional.of(waiting(
                    "waiting for pruning confirmation of " + several(unapproved)
                            + ". Approve with: plumb app confirm-deletion "
                            + attempt.context().app().name(),
                    null));
        }
        if (wave.stream().anyMatch(task -> task instanceof Task.Hook && results.isPending(task))) {
            releaseFinishedHooks();
        }
        runner.start(wave);
        List<Task> pending = wave.stream().filter(results::isPending).toList();
        if (pending.isEmpty() || !results.failures().isEmpty()) {
            return Optional.empty();
        }
        boolean schema = pending.stream().anyMatch(task -> attempt.context()
                .link()
                .isSchemaSettling(task.key().groupKind(), attempt.context().now()));
        return Optional.of(waiting("waiting to start " + several(pending), schema ? SOON : LATER));
    }

    private boolean needsApproval(Task task) {
        return task instanceof Task.Prune prune
                && !attempt.sync().dryRun()
                && !attempt.memo().pruneHeld()
                && Approval.isNeededToPrune(
                        prune.item(), SyncOptions.of(attempt.sync().syncOptions()))
                && !Approval.isGiven(attempt.context().app(), attempt.state().startedAt());
    }

    private void notePrunesDone() {
        results.all().stream()
                .filter(result -> result.status().equals(Results.PRUNED) && result.hookPhase() == Phase.RUNNING)
                .filter(result -> Optional.ofNullable(
                                attempt.comparison().items().get(result.key()))
                        .filter(Compared::isBeingDeleted)
                        .isEmpty())
                .forEach(result -> results.advance(result, Phase.SUCCEEDED, ""));
    }

    private Progress fail(WaveRunner runner) {
        if (!attempt.sync().dryRun() && !plan.onFailure().isEmpty()) {
            releaseFinishedHooks();
            runner.start(plan.onFailure());
            runner.follow(plan.onFailure());
            List<Task> unfinished = plan.onFailure().stream()
                    .filter(hook -> results.isPending(hook) || results.isRunning(hook))
                    .<Task>map(hook -> hook)
                    .toList();
            if (!unfinished.isEmpty()) {
                return waiting(waitingFor(unfinished), unfinished.stream().anyMatch(results::isPending) ? LATER : null);
            }
        }
        return finish(Phase.FAILED, "one or more synchronization tasks completed unsuccessfully: " + reasons());
    }

    private Progress finish(Phase phase, String message) {
        Directives.Cleanup due =
                phase == Phase.SUCCEEDED ? Directives.Cleanup.ON_SUCCESS : Directives.Cleanup.ON_FAILURE;
        List<Task.Hook> doomed = plan.hooks().stream()
                .filter(hook -> !attempt.sync().dryRun()
                        && !results.isPending(hook)
                        && hook.target().directives().cleanup().contains(due))
                .toList();
        if (!releaseFinishedHooks() && !doomed.isEmpty()) {
            store();
        }
        doomed.forEach(hooks::delete);
        return new Progress(phase, message, results.all(), null);
    }

    private Progress waiting(String message, @Nullable Duration checkAgain) {
        return new Progress(Phase.RUNNING, message, results.all(), checkAgain);
    }

    /** A hook may disappear once it is released, so its result is stored first. Returns whether there was one. */
    @CanIgnoreReturnValue
    private boolean releaseFinishedHooks() {
        List<Task.Hook> finished = plan.hooks().stream()
                .filter(hook -> !attempt.sync().dryRun()
                        && !results.isPending(hook)
                        && !results.isRunning(hook)
                        && hooks.isHeld(hook))
                .toList();
        if (!finished.isEmpty()) {
            store();
            finished.forEach(hooks::release);
        }
        return !finished.isEmpty();
    }

    private void store() {
        checkpoint.accept(waiting(attempt.state().message(), null));
    }

    private String reasons() {
        List<OperationState.ResourceResult> failures = results.failures();
        return failures.stream()
                        .limit(3)
                        .map(result -> result.key() + ": " + result.message())
                        .collect(Collectors.joining("; "))
                + (failures.size() > 3 ? "; and " + (failures.size() - 3) + " more" : "");
    }

    private static String waitingFor(List<Task> running) {
        Task first = running.get(0);
        String what = first instanceof Task.Hook
                ? "completion of hook "
                : first instanceof Task.Prune ? "deletion of " : "healthy state of ";
        return "waiting for " + what + several(running);
    }

    private static String several(List<Task> tasks) {
        ResourceKey first = tasks.get(0).key();
        return first.group() + "/" + first.kind() + "/" + first.name()
                + (tasks.size() > 1 ? " and " + (tasks.size() - 1) + " more" : "");
    }
}
