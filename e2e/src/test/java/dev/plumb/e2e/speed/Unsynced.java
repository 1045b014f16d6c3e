package dev.plumb.e2e.speed;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.cluster.KubeApi;
import dev.plumb.api.cluster.Selection;
import dev.plumb.api.cluster.Subscription;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.problem.Problem;
import dev.plumb.e2e.Lab;
import dev.plumb.e2e.LabCluster;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.node.ObjectNode;

/** The Applications that have not finished their first sync. It watches, because polling would load the API server. */
final class Unsynced implements KubeApi.Observer, AutoCloseable {
    private final Set<String> names = ConcurrentHashMap.newKeySet();
    private final Subscription watch;

    Unsynced(LabCluster cluster, List<String> apps) {
        names.addAll(apps);
        watch = cluster.kube().watch(ApiType.APPLICATION, Selection.in(Lab.NAMESPACE), this);
    }

    boolean isEmpty() {
        return names.isEmpty();
    }

    @Override
    public void changed(ObjectNode app) {
        if (Json.text(app, "status", "sync", "status").equals("Synced")
                && Json.text(app, "status", "operationState", "phase").equals("Succeeded")) {
            names.remove(ObjectName.of(app).name());
        }
    }

    @Override
    public void deleted(ObjectNode app) {}

    @Override
    public void listing() {}

    @Override
    public void listed() {}

    @Override
    public void failed(Problem problem) {}

    @Override
    public void close() {
        watch.close();
    }
}
