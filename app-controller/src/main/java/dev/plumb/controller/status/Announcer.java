package dev.plumb.controller.status;

import static java.util.Objects.requireNonNullElse;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.metrics.Metrics;
import dev.plumb.api.model.Application;
import dev.plumb.api.model.HealthStatus;
import dev.plumb.api.model.Operation;
import dev.plumb.api.model.OperationState;
import dev.plumb.api.model.Phase;
import dev.plumb.controller.compare.Compared;
import dev.plumb.controller.event.Events;
import dev.plumb.controller.plan.DriftRecord;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells people what a write of status changed: in events, the log and the metrics. */
public record Announcer(Events events) {
    private static final Logger LOG = LoggerFactory.getLogger(Announcer.class);

    public void written(Application before, Application after) {
        OperationState old = before.status().operationState();
        OperationState state = after.status().operationState();
        boolean another = state != null
                && (old == null || old.phase().isFinished() || !old.startedAt().equals(state.startedAt()));
        if (state != null && !state.equals(old) && state.phase().isFinished()) {
            completed(after, state);
        } else if (state != null && !state.equals(old) && another) {
            Operation.Initiator by = state.operation().initiatedBy();
            String target = " to '" + revision(state) + "'";
            if (by.automated()) {
                routine(after, "OperationStarted", "Initiated automated sync" + target);
            } else {
                tell(after, Events.Severity.NORMAL, "OperationStarted", by.username() + " initiated sync" + target);
            }
        }
        HealthStatus health = after.status().health().status();
        if (health == HealthStatus.DEGRADED && before.status().health().status() != health) {
            tell(
                    after,
                    Events.Severity.WARNING,
                    "ResourceUpdated",
                    change("health", before.status().health().status(), health));
        } else if (Objects.equals(old, state)) {
            changed(after, "health", before.status().health().status(), health);
            changed(
                    after,
                    "sync",
                    before.status().sync().status(),
                    after.status().sync().status());
        }
        after.status().conditions().stream()
                .filter(condition -> !before.status().conditions().contains(condition))
                .forEach(condition -> LOG.warn("{}: {}", condition.type(), condition.message()));
    }

    public void drifted(Application app, List<Compared> objects) {
        Metrics.DRIFT.increment(
                app.metadata().namespace(), app.name(), app.spec().projectName());
        tell(
                app,
                Events.Severity.WARNING,
                "DriftDetected",
                objects.stream().limit(10).map(DriftRecord::describe).collect(Collectors.joining("; "))
                        + (objects.size() > 10 ? "; and " + (objects.size() - 10) + " more objects" : ""));
    }

    public void tell(Application app, Events.Severity severity, String reason, String message) {
        LOG.info("{}", message);
        events.record(ApiType.APPLICATION, app.metadata(), severity, reason, message);
    }

    private void completed(Application app, OperationState state) {
        Operation.Sync sync = state.operation().sync();

        String subject = (sync == null || sync.resources().isEmpty() ? "Sync" : "Partial sync") + " operation to "
                + revision(state);
        if (state.phase() != Phase.SUCCEEDED) {
            tell(app, Events.Severity.WARNING, "OperationCompleted", subject + " failed: " + state.message());
        } else if (state.operation().initiatedBy().automated() && !hasPruned(state)) {
            routine(app, "OperationCompleted", subject + " succeeded");
        } else {
            tell(app, Events.Severity.NORMAL, "OperationCompleted", subject + " succeeded");
        }
    }

    private static boolean hasPruned(OperationState state) {
        return state.syncResult() != null
                && state.syncResult().resources().stream()
                        .anyMatch(result -> result.status().equals(OperationState.ResourceResult.PRUNED));
    }

    private void changed(Application app, String what, @Nullable Object from, @Nullable Object to) {
        if (!Objects.equals(from, to)) {
            routine(app, "ResourceUpdated", change(what, from, to));
        }
    }

    private static String change(String what, @Nullable Object from, @Nullable Object to) {
        return "Updated " + what + " status: " + requireNonNullElse(from, "none") + " -> " + to;
    }

    private void routine(Application app, String reason, String message) {
        LOG.info("{}", message);
        events.recordRoutine(ApiType.APPLICATION, app.metadata(), reason, message);
    }

    private static String revision(OperationState state) {
        return state.syncResult() == null
                ? "its target"
                : String.join(", ", state.syncResult().allRevisions());
    }
}
