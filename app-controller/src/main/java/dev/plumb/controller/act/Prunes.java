package dev.plumb.controller.act;

import dev.plumb.api.model.Operation;
import dev.plumb.api.model.Phase;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.controller.compare.AppContext;
import dev.plumb.controller.desired.SyncOptions;
import dev.plumb.controller.plan.DeletionGuard;
import dev.plumb.controller.plan.Demand;
import dev.plumb.controller.plan.Neighbours;
import dev.plumb.controller.plan.PruneTurn;
import dev.plumb.controller.plan.Task;
import java.util.List;
import java.util.Optional;

/** Deletes what has left Git, for one sync. */
record Prunes(
        AppContext context, Operation.Sync sync, DeletionGuard guard, Neighbours neighbours, TaskResults results) {

    /**
     * Gives each task a result, except those that wait to hear whether other Applications still need their object, and the
     * rights that wait for an ordinary prune to go through.
     */
    void run(List<Task.Prune> tasks) {
        List<Task.Prune> ordinary = inTurn(tasks, PruneTurn.ORDINARY);
        context.link().forEach(ordinary, this::prune);
        if (ordinary.stream().allMatch(this::wentThrough)) {
            context.link().forEach(inTurn(tasks, PruneTurn.RIGHTS), this::prune);
        }
        inTurn(tasks, PruneTurn.SHARED).forEach(this::prune);
    }

    private static List<Task.Prune> inTurn(List<Task.Prune> tasks, PruneTurn turn) {
        return tasks.stream().filter(task -> PruneTurn.of(task.key()) == turn).toList();
    }

    private boolean wentThrough(Task.Prune task) {
        return results.of(task)
                .filter(result -> result.hookPhase() != Phase.FAILED)
                .isPresent();
    }

    private void prune(Task.Prune task) {
        String suffix = sync.dryRun() ? " (dry run)" : "";
        Optional<String> objection = sync.prune() ? guard.objection(task.item()) : Optional.of("requires pruning");
        if (objection.isPresent()) {
            results.record(task, TaskResults.SKIPPED, Phase.SUCCEEDED, "ignored (" + objection.get() + ")");
        } else if (task.item().isBeingDeleted()
                || (sync.dryRun() && !(neighbours.demandFor(task.key()) instanceof Demand.Pending))) {
            results.record(
                    task, TaskResults.PRUNED, sync.dryRun() ? Phase.SUCCEEDED : Phase.RUNNING, "pruned" + suffix);
        } else if (!sync.dryRun()
                && DeletionGuard.notFreeYet(neighbours, context.app().key())
                        .objection(task.item())
                        .isEmpty()) {
            delete(task);
        }
    }

    private void delete(Task.Prune task) {
        var deleter = new GuardedDeleter(
                context,
                DeletionGuard.all(
                        guard,
                        DeletionGuard.notFreeYet(
                                neighbours.confirmed(), context.app().key())));
        try {
            if (Faults.persist(attempt -> deleter.delete(
                    task.item(), SyncOptions.of(sync.syncOptions()).prunePropagation()))) {
                results.record(task, TaskResults.PRUNED, Phase.RUNNING, "pruned");
            }
        } catch (ProblemException refusal) {
            results.fail(task, Faults.messageOrThrow(refusal));
        }
    }
}
