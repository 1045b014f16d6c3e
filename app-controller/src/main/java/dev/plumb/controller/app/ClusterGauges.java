package dev.plumb.controller.app;

import dev.plumb.api.cluster.Subscription;
import dev.plumb.api.metrics.Metrics;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Reports the state of each cluster's live cache whenever metrics are read. It makes no request of its own. */
final class ClusterGauges {
    private ClusterGauges() {}

    static Subscription report(Destinations destinations) {
        List<Subscription> reports = List.of(
                Metrics.CLUSTER_INFO.report(sink -> destinations
                        .all()
                        .forEach(each -> sink.put(
                                1,
                                server(each),
                                version(each),
                                each.link().cluster().name()))),
                Metrics.CLUSTER_CONNECTED.report(sink -> destinations
                        .all()
                        .forEach(each -> sink.put(each.cache().isConnected() ? 1 : 0, server(each), version(each)))),
                Metrics.CLUSTER_KINDS.report(sink -> destinations
                        .all()
                        .forEach(each -> sink.put(each.cache().watchedTypes().size(), server(each)))),
                Metrics.CLUSTER_OBJECTS.report(sink ->
                        destinations.all().forEach(each -> sink.put(each.cache().size(), server(each)))),
                Metrics.CLUSTER_CACHE_AGE.report(sink -> destinations
                        .all()
                        .forEach(each -> sink.put(
                                (double) Duration.between(each.since(), Instant.now())
                                        .toSeconds(),
                                server(each)))));
        return () -> reports.forEach(Subscription::close);
    }

    private static String server(Destinations.Watched cluster) {
        return cluster.link().cluster().server();
    }

    private static String version(Destinations.Watched cluster) {
        return cluster.link().kube().discovery().knownVersion();
    }
}
