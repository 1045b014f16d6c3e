package dev.plumb.controller.app;

import static java.util.Objects.requireNonNull;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.cluster.Clusters;
import dev.plumb.api.cluster.DeleteOptions;
import dev.plumb.api.cluster.KubeException;
import dev.plumb.api.config.Installation;
import dev.plumb.api.model.Application;
import dev.plumb.api.model.ApplicationStatus;
import dev.plumb.api.model.Condition;
import dev.plumb.api.model.HealthStatus;
import dev.plumb.api.model.Names;
import dev.plumb.api.model.Phase;
import dev.plumb.api.model.ResourceKey;
import dev.plumb.api.problem.Problem;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.secret.Redactor;
import dev.plumb.controller.apply.Deleter;
import dev.plumb.controller.compare.AppContext;
import dev.plumb.controller.compare.Compared;
import dev.plumb.controller.compare.Comparison;
import dev.plumb.controller.desired.Desired;
import dev.plumb.controller.desired.Directives;
import dev.plumb.controller.desired.Stage;
import dev.plumb.controller.event.Events;
import dev.plumb.controller.plan.Cascade;
import dev.plumb.controller.plan.Memo;
import dev.plumb.controller.plan.Neighbours;
import dev.plumb.controller.plan.Task;
import dev.plumb.controller.queue.Outcome;
import dev.plumb.controller.status.Draft;
import dev.plumb.controller.status.StatusReport;
import dev.plumb.controller.sync.Hooks;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Deletes what an Application that is being deleted has deployed, and then lets it go. */
final class Finalization {
    private static final String PRE_DELETE = "pre-delete-finalizer.argocd.argoproj.io";
    private static final String POST_DELETE = "post-delete-finalizer.argocd.argoproj.io";
    private static final String CLEANUP = "/cleanup";
    private static final String CONCERN = "deletion";
    private static final Duration LOOK_AGAIN = Duration.ofSeconds(1);
    private static final Duration HOOK_RETRY = Duration.ofSeconds(10);

    private final Services services;
    private final AppState state;
    private final Draft draft;
    private final Timers timers;

    Finalization(Services services, AppState state, Draft draft, Timers timers) {
        this.services = services;
        this.state = state;
        this.draft = draft;
        this.timers = timers;
    }

    /** Keeps a finalizer on the Application for exactly the deletion hooks that it has. */
    static void armHooks(Draft draft, Desired desired) {
        if (draft.stored().metadata().isBeingDeleted()) {
            return;
        }
        for (Stage stage : List.of(Stage.PRE_DELETE, Stage.POST_DELETE)) {
            List<String> names = List.of(finalizerOf(stage), finalizerOf(stage) + CLEANUP);
            if (desired.hooks(stage).isEmpty()) {
                draft.removeFinalizers(names::contains);
            } else {
                draft.addFinalizers(names);
            }
        }
    }

    /** The types that may hold the Application's objects although {@code status.resources} names none of them. */
    static List<ApiType> unlistedTypes(AppContext context, AppState state) {
        return Stream.concat(Memo.ANNOTATION.read(context.app().metadata()).types().stream(), state.strays.stream())
                .filter(type -> context.project()
                        .permitsKind(new ResourceKey(type.group(), type.kind(), type.namespaced() ? "any" : "", "")))
                .filter(type -> type.namespaced() || context.cluster().manages(""))
                .toList();
    }

    private static String finalizerOf(Stage stage) {
        return stage == Stage.PRE_DELETE ? PRE_DELETE : POST_DELETE;
    }

    private static boolean isCascade(String finalizer) {
        return Stream.of("", "/foreground", "/background")
                .anyMatch(suffix -> finalizer.equals(Names.RESOURCES_FINALIZER + suffix));
    }

    private static boolean isOurs(String finalizer) {
        return isCascade(finalizer) || finalizer.startsWith(PRE_DELETE) || finalizer.startsWith(POST_DELETE);
    }

    private boolean holds(Predicate<String> finalizer) {
        return draft.app().metadata().finalizers().stream().anyMatch(finalizer);
    }

    /** Whether there is anything to do. An Application whose cluster is no longer registered is let go at once. */
    boolean isDue(Installation installation) {
        try {
            Clusters.of(installation).resolve(draft.stored().spec().destination());
        } catch (ProblemException e) {
            if (e.reason() == Reason.NOT_FOUND) {
                draft.removeFinalizers(Finalization::isOurs);
                draft.save();
            }
        }
        return holds(Finalization::isOurs);
    }

    Outcome blocked(Problem problem) {
        draft.conditions(CONCERN, List.of(Condition.of(Condition.DELETION_ERROR, problem.text())));
        draft.save();
        return new Outcome.Retry(problem);
    }

    Outcome run(AppContext context) {
        try {
            context.project().checkApplicationNamespace(context.app().key()).ifPresent(problem -> {
                throw new ProblemException(problem);
            });
            Desired desired = holds(name -> isOurs(name) && !isCascade(name))
                    ? hooks(context).orElse(null)
                    : Desired.NOTHING;
            if (desired != null
                    && context.view()
                            .follow(
                                    context.instance(),
                                    context.interest(List.of(desired), unlistedTypes(context, state)))) {
                proceed(context, desired);
                draft.save();
            }
            return timers.outcome();
        } catch (ProblemException e) {
            return blocked(e.problem());
        }
    }

    private Optional<Desired> hooks(AppContext context) {
        return new Renders(services, state, context, timers).wanted().map(ended -> {
            if (ended.side() == null) {
                throw new ProblemException(
                        requireNonNull(ended.problem()).about("the deletion hooks cannot be rendered"));
            }
            ended.side().desired().conditions().stream()
                    .filter(Condition::isError)
                    .findFirst()
                    .ifPresent(error -> {
                        throw new ProblemException(Reason.INVALID_INPUT, error.message(), "");
                    });
            return ended.side().desired();
        });
    }

    // One step a pass. The finalizer that it removes is stored before the next step begins.
    private void proceed(AppContext context, Desired desired) {
        if (holds(PRE_DELETE::equals)) {
            runHooks(context, desired, Stage.PRE_DELETE);
        } else if (holds(Finalization::isCascade)) {
            cascade(context);
        } else if (holds(POST_DELETE::equals)) {
            runHooks(context, desired, Stage.POST_DELETE);
        } else {
            Hooks hooks = new Hooks(context, context.app().metadata().uid());
            for (Stage stage : List.of(Stage.PRE_DELETE, Stage.POST_DELETE)) {
                for (Task.Hook hook : tasks(context, desired, stage)) {
                    if (hook.target().directives().cleanup().contains(Directives.Cleanup.ON_SUCCESS)) {
                        hooks.delete(hook);
                    } else {
                        hooks.release(hook);
                    }
                }
            }
            draft.removeFinalizers(Finalization::isOurs);
        }
    }

    private static List<Task.Hook> tasks(AppContext context, Desired desired, Stage stage) {
        String suffix = stage.toString().toLowerCase(Locale.ROOT) + "-"
                + requireNonNull(context.app().metadata().deletionTimestamp()).getEpochSecond();
        return desired.hooks(stage).stream()
                .map(hook -> new Task.Hook(hook.named(suffix), stage))
                .toList();
    }

    private void runHooks(AppContext context, Desired desired, Stage stage) {
        // A failure stays on show while the hook is tried again.
        draft.conditions(
                CONCERN,
                draft.stored().status().conditions().stream()
                        .filter(each -> each.type().equals(Condition.DELETION_ERROR))
                        .toList());
        if (state.deletionHooksDue.isAfter(context.now())) {
            timers.at(state.deletionHooksDue, "a deletion hook is tried again");
            return;
        }
        Hooks hooks = new Hooks(context, context.app().metadata().uid());
        List<Task.Hook> tasks = tasks(context, desired, stage);
        tasks.forEach(hook -> requirePermitted(context, hook));
        boolean done = true;
        for (Task.Hook hook : tasks) {
            Hooks.Report report = start(hooks, hook).orElse(new Hooks.Report(Phase.RUNNING, ""));
            done &= report.phase() == Phase.SUCCEEDED;
            if (report.phase() == Phase.FAILED) {
                hooks.delete(hook);
                state.deletionHooksDue = context.now().plus(HOOK_RETRY);
                throw new ProblemException(
                        Reason.FAILED_PRECONDITION,
                        stage + " hook " + hook.key() + " failed: " + report.message(),
                        "It is tried again.");
            }
        }
        if (done) {
            draft.removeFinalizers(finalizerOf(stage)::equals);
            draft.conditions(CONCERN, List.of());
            // Until this is stored, a hook that disappeared would be run again.
            draft.save();
            tasks.forEach(hooks::release);
        }
    }

    private static Optional<Hooks.Report> start(Hooks hooks, Task.Hook hook) {
        try {
            return hooks.start(hook);
        } catch (KubeException refusal) {
            throw new ProblemException(
                    refusal.reason(),
                    hook.key() + ": "
                            + Redactor.scrub(
                                    refusal.problem().text(), hook.target().tree()),
                    "");
        }
    }

    private static void requirePermitted(AppContext context, Task.Hook hook) {
        if (hook.target().type() == null || !context.sees(hook.key())) {
            throw new ProblemException(
                    Reason.FORBIDDEN,
                    hook.stage() + " hook " + hook.key()
                            + " is not permitted in the project, or its kind is not served",
                    "Permit it, or remove it from Git.");
        }
    }

    private void cascade(AppContext context) {
        Application app = context.app();
        lookForMissing(context);
        Comparison tracked = state.comparer.compare(context, Desired.NOTHING);
        Neighbours neighbours = services.neighbours(context);
        Deleter deleter = new Deleter(context.writingKube(), context.view());
        tracked.stream()
                .filter(item -> item.facts().heldAsHook())
                .forEach(item -> deleter.release(requireNonNull(item.live())));
        Cascade.Step step = Cascade.next(app, context.cluster(), tracked, neighbours);
        if (step.isDone()) {
            draft.removeFinalizers(Finalization::isCascade);
            services.announcer()
                    .tell(
                            app,
                            Events.Severity.NORMAL,
                            "ResourceDeleted",
                            "Deleted the Application's resources" + step.spared());
            return;
        }
        draft.report(StatusReport.remaining(draft.app(), tracked, context.now()));
        if (!step.unapproved().isEmpty()) {
            draft.conditions(
                    CONCERN,
                    List.of(Condition.of(
                            "DeletionConfirmationWarning",
                            "Deleting " + step.unapproved().get(0).key()
                                    + " needs approval. Approve with: plumb app confirm-deletion " + app.name())));
        }
        var propagation = holds((Names.RESOURCES_FINALIZER + "/background")::equals)
                ? DeleteOptions.Propagation.BACKGROUND
                : DeleteOptions.Propagation.FOREGROUND;
        List<Compared> doomed = step.delete().stream()
                .filter(item -> neighbours.confirmed().areOnly(app.key(), item.key()))
                .toList();
        context.link().forEach(doomed, item -> deleter.delete(requireNonNull(item.live()), propagation));
        if (step.waitsForOthers()) {
            timers.after(LOOK_AGAIN, "other Applications are still leaving a shared object");
        }
    }

    // An apply whose reply was lost may have created one, and the watch may not have said so yet.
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
}
