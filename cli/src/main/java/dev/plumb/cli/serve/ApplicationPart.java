package dev.plumb.cli.serve;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.cluster.KubeException;
import dev.plumb.api.cluster.Subscription;
import dev.plumb.api.cluster.WriteOptions;
import dev.plumb.api.config.Home;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.project.DefaultProject;
import dev.plumb.controller.app.AppController;
import dev.plumb.controller.share.Membership;
import dev.plumb.controller.status.StatusWriter;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The Application loop, on this replica's share of the Applications. */
record ApplicationPart(Membership membership) implements Part {
    @Override
    public AutoCloseable start(Wiring wiring) {
        createDefaultProject(wiring.home());
        AppController controller = AppController.start(wiring.home(), wiring.kube(), wiring.source());
        Subscription pushes = wiring.pushes().subscribe(controller::pushed);
        Subscription shares = membership.subscribe(controller::serve);
        return () -> {
            shares.close();
            pushes.close();
            controller.close();
        };
    }

    private static void createDefaultProject(Home home) {
        if (home.installation().project(DefaultProject.NAME).isPresent()) {
            return;
        }
        String namespace = home.installation().namespace();
        CompletableFuture<Boolean> seen = new CompletableFuture<>();
        Subscription changes = home.onChange(
                installation -> installation.project(DefaultProject.NAME).ifPresent(project -> seen.complete(true)));
        try {
            home.kube()
                    .create(
                            ApiType.APP_PROJECT,
                            DefaultProject.object(namespace),
                            WriteOptions.by(StatusWriter.MANAGER));
            // Otherwise every Application would first report that its project is missing.
            seen.completeOnTimeout(false, 5, TimeUnit.SECONDS).join();
        } catch (KubeException e) {
            if (e.isNotFound()) {
                throw new ProblemException(
                        Reason.FAILED_PRECONDITION,
                        "namespace " + namespace + " does not exist",
                        "Create it, or name another with --namespace.",
                        e);
            } else if (!e.isConflict()) {
                throw e;
            }
        } finally {
            changes.close();
        }
    }
}
