package dev.plumb.controller.home;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.cluster.KubeApi;
import dev.plumb.api.cluster.KubeException;
import dev.plumb.api.cluster.Selection;
import dev.plumb.api.config.Installation;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.controller.queue.Daemons;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import tools.jackson.databind.node.ObjectNode;

/** Reads the control namespace once, for commands that need no watch. */
public final class Installations {
    private Installations() {}

    /** A cluster without the AppProject CRD has no projects, and a user who may not list Secrets goes without them. */
    public static Installation read(KubeApi kube, String namespace) {
        Executor threads = task -> Daemons.named("installation").newThread(task).start();
        var configMaps = CompletableFuture.supplyAsync(
                () -> list(kube, ApiType.CONFIG_MAP, Selection.in(namespace), Reason.NOT_FOUND), threads);
        var secrets = CompletableFuture.supplyAsync(
                () -> list(kube, ApiType.SECRET, secretsIn(namespace), Reason.FORBIDDEN), threads);
        List<ObjectNode> objects =
                new ArrayList<>(list(kube, ApiType.APP_PROJECT, Selection.in(namespace), Reason.NOT_FOUND));
        objects.addAll(ProblemException.await(configMaps));
        objects.addAll(ProblemException.await(secrets));
        return Installation.of(namespace, objects);
    }

    /** Helm's release records are large, and hold nothing for Plumb. */
    static Selection secretsIn(String namespace) {
        return Selection.in(namespace).withFields("type!=helm.sh/release.v1");
    }

    private static List<ObjectNode> list(KubeApi kube, ApiType type, Selection selection, Reason tolerated) {
        try {
            return kube.list(type, selection);
        } catch (KubeException e) {
            if (e.reason() == tolerated) {
                return List.of();
            }
            throw e;
        }
    }
}
