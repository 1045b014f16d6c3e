package dev.plumb.controller.live;

import dev.plumb.api.cluster.Cluster;
import dev.plumb.api.config.Installation;
import dev.plumb.controller.kube.KubeClient;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One link for each destination cluster, made when first needed and made anew when its Secret changes. */
public final class ClusterLinks implements AutoCloseable {
    private static final int DEFAULT_PARALLELISM = 8;

    private final KubeClient home;
    private final Map<String, AtomicReference<@Nullable ClusterLink>> links = new ConcurrentHashMap<>();

    public ClusterLinks(KubeClient home) {
        this.home = home;
    }

    /** May run the cluster's credential plugin, and then holds up only those who ask for the same cluster. */
    public ClusterLink to(Cluster cluster, Installation installation) {
        AtomicReference<@Nullable ClusterLink> slot =
                links.computeIfAbsent(cluster.server(), server -> new AtomicReference<>());
        synchronized (slot) {
            ClusterLink link = slot.get();
            if (link != null && isReachedAlike(link.cluster(), cluster)) {
                return link;
            }
            long limit = installation.parameters().number("controller.kubectl.parallelism.limit", DEFAULT_PARALLELISM);
            ClusterLink fresh =
                    new ClusterLink(cluster, home, (int) Math.min(limit < 1 ? DEFAULT_PARALLELISM : limit, 1_000));
            slot.set(fresh);
            if (link != null) {
                link.close();
            }
            return fresh;
        }
    }

    private static boolean isReachedAlike(Cluster one, Cluster other) {
        return one.configJson().equals(other.configJson())
                && one.namespaces().equals(other.namespaces())
                && one.clusterResources() == other.clusterResources();
    }

    public void drop(String server) {
        Optional.ofNullable(links.remove(server)).map(AtomicReference::get).ifPresent(ClusterLink::close);
    }

    @Override
    public void close() {
        List.copyOf(links.keySet()).forEach(this::drop);
    }
}
