package dev.plumb.controller.app;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.cluster.KubeApi;
import dev.plumb.api.cluster.KubeException;
import dev.plumb.api.cluster.Subscription;
import dev.plumb.api.cluster.WriteOptions;
import dev.plumb.api.config.Home;
import dev.plumb.api.config.Installation;
import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.AppProject;
import dev.plumb.api.model.Application;
import dev.plumb.api.model.Names;
import dev.plumb.api.project.ProjectRules;
import dev.plumb.controller.queue.Outcome;
import dev.plumb.controller.queue.WorkQueue;
import dev.plumb.controller.status.StatusWriter;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** Holds a project that is being deleted until no Application uses it. */
final class ProjectKeeper implements Subscription {
    private static final WriteOptions WRITE = WriteOptions.by(StatusWriter.MANAGER);

    private final Home home;
    private final WorkQueue<String> queue = new WorkQueue<>("projects", 1, this::release);
    private final List<Subscription> subscriptions;

    ProjectKeeper(Home home) {
        this.home = home;
        subscriptions = List.of(
                home.onChange(installation -> wake()), home.applications().subscribe((before, after) -> wake()));
        wake();
    }

    private void wake() {
        home.installation().derive(Leaving.class, Leaving::of).names().forEach(queue::add);
    }

    private record Leaving(List<String> names) {
        static Leaving of(Installation installation) {
            return new Leaving(installation.projects().stream()
                    .filter(ProjectKeeper::isHeld)
                    .map(AppProject::name)
                    .toList());
        }
    }

    private static boolean isHeld(AppProject project) {
        return project.metadata().isBeingDeleted()
                && project.metadata().finalizers().contains(Names.RESOURCES_FINALIZER);
    }

    private Outcome release(String name) {
        Installation installation = home.installation();
        AppProject project =
                installation.project(name).filter(ProjectKeeper::isHeld).orElse(null);
        if (project == null || isUsed(ProjectRules.of(installation, name), name)) {
            return Outcome.SETTLED;
        }
        ObjectNode patch = Json.object();
        patch.putObject("metadata")
                .put("resourceVersion", project.metadata().resourceVersion())
                .set(
                        "finalizers",
                        Binder.tree(project.metadata().finalizers().stream()
                                .filter(finalizer -> !finalizer.equals(Names.RESOURCES_FINALIZER))
                                .toList()));
        try {
            home.kube()
                    .patch(ApiType.APP_PROJECT, project.metadata().objectName(), KubeApi.PatchType.MERGE, patch, WRITE);
        } catch (KubeException e) {
            // After a conflict the watch brings the newer version, and with it another pass.
            if (!e.isNotFound() && !e.isConflict()) {
                throw e;
            }
        }
        return Outcome.SETTLED;
    }

    private boolean isUsed(ProjectRules rules, String name) {
        return home.applications().all().stream()
                .anyMatch(stored -> rules.checkApplicationNamespace(stored.name())
                                .isEmpty()
                        && stored.as(Application.class).spec().projectName().equals(name));
    }

    @Override
    public void close() {
        subscriptions.forEach(Subscription::close);
        queue.close();
    }
}
