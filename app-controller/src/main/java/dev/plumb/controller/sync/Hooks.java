package dev.plumb.controller.sync;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.cluster.DeleteOptions;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.GroupKind;
import dev.plumb.api.model.Health;
import dev.plumb.api.model.HealthStatus;
import dev.plumb.api.model.Names;
import dev.plumb.api.model.ObjectMeta;
import dev.plumb.api.model.Phase;
import dev.plumb.controller.apply.Change;
import dev.plumb.controller.apply.Deleter;
import dev.plumb.controller.apply.Writer;
import dev.plumb.controller.compare.AppContext;
import dev.plumb.controller.compare.Facts;
import dev.plumb.controller.desired.Directives;
import dev.plumb.controller.live.LiveObject;
import dev.plumb.controller.plan.Task;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * Starts, reads and cleans up hooks.
 *
 * <p>Each hook's object names the run that made it, so one that was created just before a crash is recognised and not
 * run again. A finalizer keeps it until its result has been stored.
 */
public final class Hooks {
    private static final String RUN = Names.STATE_PREFIX + "run";

    /** How a hook is doing. */
    public record Report(Phase phase, String message) {}

    private final AppContext context;
    private final String run;
    private final Writer writer;
    private final Deleter deleter;

    /** @param run differs for every attempt of every operation */
    public Hooks(AppContext context, String run) {
        this.context = context;
        this.run = run;
        writer = new Writer(context.writingKube(), Writer.AS_PLUMB);
        deleter = new Deleter(context.writingKube(), context.view());
    }

    /** Starts the hook unless this run has done so. Empty while its predecessor is still going away. */
    public Optional<Report> start(Task.Hook hook) {
        LiveObject existing = find(hook).orElse(null);
        if (existing != null && runOf(existing).equals(runAt(hook))) {
            return Optional.of(report(hook, existing));
        }
        if (existing != null
                && (existing.isBeingDeleted()
                        || hook.target().directives().cleanup().contains(Directives.Cleanup.BEFORE_CREATION))
                && mayDelete(existing)) {
            remove(existing);
            if (context.kube().get(existing.type(), existing.name()).isPresent()) {
                return Optional.empty();
            }
        }
        ObjectNode created =
                Faults.persist(attempt -> writer.apply(change(hook))).object();
        return Optional.of(
                report(hook, context.view().offer(requireNonNull(hook.target().type()), created)));
    }

    private Change change(Task.Hook hook) {
        ApiType type = requireNonNull(hook.target().type());
        Change plain = Change.of(
                type,
                hook.target(),
                context.kube().get(type, hook.key().objectName()).orElse(null),
                Change.Ignored.NOTHING);
        ObjectNode marked = plain.applied();
        Json.objectAt(marked, "metadata", "annotations").put(RUN, runAt(hook));
        // One without health is finished once it exists, so it has no result to lose.
        if (Facts.of(context, marked).health() != null) {
            Json.objectAt(marked, "metadata").withArrayProperty("finalizers").add(Names.HOOK_FINALIZER);
        }
        return new Change(type, marked, marked, plain.live(), plain.removed());
    }

    /** How a hook that has been started is doing now. */
    public Report poll(Task.Hook hook) {
        ApiType type = hook.target().type();
        // The cache may lag, and a hook must not fail on its word alone.
        return find(hook)
                .or(() -> type == null
                        ? Optional.empty()
                        : context.kube().get(type, hook.key().objectName()).map(object -> context.view()
                                .offer(type, object)))
                .map(live -> report(hook, live))
                .orElse(new Report(Phase.FAILED, "the hook was deleted before it finished"));
    }

    private Report report(Task.Hook hook, LiveObject live) {
        Health health = Facts.of(context, live.tree()).health();
        HealthStatus status =
                health == null ? HealthStatus.HEALTHY : requireNonNullElse(health.status(), HealthStatus.HEALTHY);
        String message = health == null ? "" : health.message();
        Phase phase =
                switch (status) {
                    case HEALTHY, MISSING -> Phase.SUCCEEDED;
                    case PROGRESSING -> Phase.RUNNING;
                    case DEGRADED -> Phase.FAILED;
                    case SUSPENDED -> hook.stage().isDeletion() ? Phase.SUCCEEDED : Phase.RUNNING;
                    case UNKNOWN -> hook.stage().isDeletion() ? Phase.SUCCEEDED : Phase.FAILED;
                };
        return phase == Phase.RUNNING && live.isBeingDeleted()
                ? new Report(Phase.FAILED, "the hook was deleted before it finished")
                : new Report(phase, message);
    }

    /** Whether the hook's object still bears the finalizer that this run gave it. */
    boolean isHeld(Task.Hook hook) {
        return made(hook)
                .filter(live -> ObjectMeta.of(live.tree()).finalizers().contains(Names.HOOK_FINALIZER))
                .isPresent();
    }

    /** Only once its result has been stored. */
    public void release(Task.Hook hook) {
        made(hook).ifPresent(deleter::release);
    }

    /** Deletes the hook's object, if this run made it. */
    public void delete(Task.Hook hook) {
        made(hook).filter(this::mayDelete).ifPresent(this::remove);
    }

    /** As {@link #delete}, but spares whatever does not name this very run. */
    void deleteIfStarted(Task.Hook hook) {
        find(hook)
                .filter(live -> runOf(live).equals(runAt(hook)))
                .filter(this::mayDelete)
                .ifPresent(this::remove);
    }

    private void remove(LiveObject live) {
        Optional<LiveObject> left = deleter.release(live);
        if (left.isPresent() && !left.get().isBeingDeleted()) {
            deleter.delete(left.get(), DeleteOptions.Propagation.BACKGROUND);
        }
    }

    // A hook that Helm itself ran earlier is tracked by nobody, but it is still only a hook.
    private boolean mayDelete(LiveObject live) {
        return !live.key().is(GroupKind.NAMESPACE)
                && !live.key().is(GroupKind.CRD)
                && (live.instance().equals(context.instance())
                        || (live.instance().isEmpty()
                                && Directives.of(live.tree()).isHook()));
    }

    // Argo CD's hooks name no run.
    private Optional<LiveObject> made(Task.Hook hook) {
        return find(hook)
                .filter(live -> runOf(live).equals(runAt(hook))
                        || (runOf(live).isEmpty() && live.instance().equals(context.instance())));
    }

    private Optional<LiveObject> find(Task.Hook hook) {
        ApiType type = hook.target().type();
        return type == null
                ? Optional.empty()
                : context.view().find(type, hook.key().objectName());
    }

    private String runAt(Task.Hook hook) {
        return run + "/" + hook.stage();
    }

    private static String runOf(LiveObject live) {
        return Json.text(live.tree(), "metadata", "annotations", RUN);
    }
}
