package dev.plumb.controller.app;

import dev.plumb.api.cluster.Cluster;
import dev.plumb.api.cluster.Clusters;
import dev.plumb.api.config.Installation;
import dev.plumb.controller.kube.KubeClient;
import dev.plumb.controller.live.ClusterCache;
import dev.plumb.controller.live.ClusterLink;
import dev.plumb.controller.live.ClusterLinks;
import dev.plumb.controller.live.Tracking;
import dev.plumb.controller.share.Share;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** The live cache of each cluster that some Application deploys to. */
final class Destinations implements AutoCloseable {
    /** One cluster, as it is reached and tracked just now. */
    record Watched(
            ClusterLink link, Tracking tracking, Share share, ClusterCache cache, Orphans orphans, Instant since) {}

    private final ClusterLinks links;
    private final Consumer<String> wake;
    private final Map<String, Watched> watched = new ConcurrentHashMap<>();

    private volatile Share share = Share.NOTHING;

    Destinations(KubeClient home, Consumer<String> wake) {
        links = new ClusterLinks(home);
        this.wake = wake;
    }

    Watched of(Cluster cluster, Installation installation) {
        ClusterLink link = links.to(cluster, installation);
        Tracking tracking = Tracking.of(installation);
        return watched.compute(cluster.server(), (server, old) -> {
            Share present = share;
            if (old != null
                    && old.link().equals(link)
                    && old.tracking().equals(tracking)
                    && old.share().equals(present)) {
                return old;
            } else if (old != null) {
                old.cache().close();
            }
            return new Watched(
                    link,
                    tracking,
                    present,
                    new ClusterCache(link.kube(), cluster.namespaces(), tracking, present::holds, wake),
                    new Orphans(),
                    Instant.now());
        });
    }

    /** Each cache holds the objects of one share only, so it is filled anew when it is next used. */
    void serve(Share next) {
        share = next;
    }

    Collection<Watched> all() {
        return watched.values();
    }

    void unfollow(String server, String instance) {
        Optional.ofNullable(watched.get(server))
                .ifPresent(cluster -> cluster.cache().unfollow(instance));
    }

    /** Stops watching the clusters that are no longer registered. */
    void retain(Clusters registered) {
        List.copyOf(watched.keySet()).stream()
                .filter(server -> registered.byServer(server).isEmpty())
                .forEach(this::drop);
    }

    private void drop(String server) {
        Optional.ofNullable(watched.remove(server))
                .ifPresent(gone -> gone.cache().close());
        links.drop(server);
    }

    @Override
    public void close() {
        List.copyOf(watched.keySet()).forEach(this::drop);
    }
}
