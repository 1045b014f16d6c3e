package dev.plumb.controller.sync;

import static java.util.Objects.requireNonNull;

import dev.plumb.api.model.Operation;
import dev.plumb.api.model.Phase;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.controller.apply.Deleter;
import dev.plumb.controller.compare.AppContext;
import dev.plumb.controller.desired.SyncOptions;
import dev.plumb.controller.plan.DeletionGuard;
import dev.plumb.controller.plan.Neighbours;
import dev.plumb.controller.plan.Task;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Deletes what has left Git, for one sync. */
record Prunes(AppContext context, Operation.Sync sync, DeletionGuard guard, Neighbours neighbours, Results results) {

    /** Gives each task a result, but for those that must wait for the last users of a shared object to go. */
    void run(List<Task.Prune> tasks) {
        Map<Boolean, List<Task.Prune>> shared =
                tasks.stream().collect(Collectors.partitioningBy(task -> Neighbours.isShared(task.key())));
        context.link().forEach(requireNonNull(shared.get(false)), this::prune);
        requireNonNull(shared.get(true)).forEach(this::prune);
    }

    private void prune(Task.Prune task) {
        String suffix = sync.dryRun() ? " (dry run)" : "";
        Optional<String> objection = sync.prune() ? guard.objection(task.item()) : Optional.of("requires pruning");
        if (objection.isPresent()) {
            results.record(task, Results.SKIPPED, Phase.SUCCEEDED, "ignored (" + objection.get() + ")");
        } else if (sync.dryRun() || task.item().isBeingDeleted()) {
            results.record(task, Results.PRUNED, sync.dryRun() ? Phase.SUCCEEDED : Phase.RUNNING, "pruned" + suffix);
        } else if (neighbours.areOnly(context.app().key(), task.key())
                && neighbours.confirmed().areOnly(context.app().key(), task.key())) {
            delete(task);
        }
    }

    private void delete(Task.Prune task) {
        Deleter deleter = new Deleter(context.writingKube(), context.view());
        try {
            if (Faults.persist(attempt -> deleter.delete(
                    requireNonNull(task.item().live()),
                    SyncOptions.of(sync.syncOptions()).prunePropagation()))) {
                results.record(task, Results.PRUNED, Phase.RUNNING, "pruned");
            }
        } catch (ProblemException refusal) {
            results.fail(task, Faults.messageOrThrow(refusal));
        }
    }
}
