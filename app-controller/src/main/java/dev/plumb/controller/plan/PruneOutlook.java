package dev.plumb.controller.plan;

import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.Application;
import dev.plumb.api.model.Names;
import dev.plumb.api.model.ObjectMeta;
import dev.plumb.api.model.SyncPolicy;
import dev.plumb.controller.brake.DeletionBrake;
import dev.plumb.controller.compare.Compared;
import dev.plumb.controller.compare.Comparison;
import dev.plumb.controller.compare.Verdict;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What automation would delete, and whether it may.
 *
 * @param pause the brake's hold on them, whether or not it is approved
 * @param leavesNothing whether Git has no objects at all, and the Application does not allow that
 */
public record PruneOutlook(
        List<Compared> doomed, DeletionBrake.@Nullable Pause pause, boolean approved, boolean leavesNothing) {
    public static PruneOutlook of(Application app, Comparison comparison, DeletionGuard guard) {
        List<Compared> doomed = comparison.stream()
                .filter(item -> item.is(Verdict.Kind.EXTRANEOUS)
                        && !item.isBeingDeleted()
                        && guard.objection(item).isEmpty())
                .toList();
        if (doomed.isEmpty()) {
            return new PruneOutlook(doomed, null, false, false);
        }
        ObjectMeta unapproved = Binder.edit(app.metadata(), ObjectMeta.class, tree -> Json.objectAt(tree, "annotations")
                .remove(Names.APPROVED_DELETION));
        int owned = (int) comparison.stream()
                .filter(item -> item.live() != null && item.directives().isResource() && !item.isBeingDeleted())
                .count();
        DeletionBrake.Pause pause = DeletionBrake.of(unapproved)
                .pause(doomed.stream().map(item -> item.key().toString()).toList(), owned)
                .orElse(null);
        SyncPolicy.Automated policy = app.spec().syncPolicy().automated();
        boolean empty = comparison.desired().targets().stream()
                .noneMatch(target -> target.directives().isResource());
        return new PruneOutlook(
                doomed,
                pause,
                pause != null && pause.digest().equals(app.metadata().annotation(Names.APPROVED_DELETION)),
                empty && (policy == null || !policy.allowEmpty()));
    }

    boolean isPaused() {
        return pause != null && !approved;
    }

    public boolean isHeld() {
        return leavesNothing || isPaused();
    }
}
