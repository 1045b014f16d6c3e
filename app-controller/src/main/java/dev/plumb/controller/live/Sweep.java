package dev.plumb.controller.live;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.cluster.KubeException;
import dev.plumb.api.cluster.Selection;
import dev.plumb.api.json.Json;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/** Looks through the metadata of every kind in a cluster, for what the watches cannot see. */
public final class Sweep {
    private static final Logger LOG = LoggerFactory.getLogger(Sweep.class);

    private Sweep() {}

    /** By instance, the types among those chosen that hold an ownerless object which it tracks. */
    public static Map<String, Set<ApiType>> trackedTypes(
            ClusterLink link, Tracking tracking, Predicate<ApiType> chosen, Collection<String> fallback) {
        Map<String, Set<ApiType>> found = new ConcurrentHashMap<>();
        eachType(
                link,
                type -> chosen.test(type)
                        && (type.namespaced() || link.cluster().manages("")),
                type -> link.scan(type, fallback, object -> {
                    String instance = tracking.instanceOf(object);
                    if (!instance.isEmpty()
                            && Json.at(object, "metadata", "ownerReferences").isEmpty()) {
                        found.computeIfAbsent(instance, key -> ConcurrentHashMap.newKeySet())
                                .add(type);
                    }
                }));
        return found;
    }

    /** The metadata of every object of the chosen types in one namespace. */
    public static List<ObjectNode> namespace(ClusterLink link, String namespace, Predicate<ApiType> chosen) {
        Queue<ObjectNode> found = new ConcurrentLinkedQueue<>();
        eachType(link, type -> type.namespaced() && chosen.test(type), type -> link.kube()
                .forEachMetadata(type, Selection.in(namespace), found::add));
        return List.copyOf(found);
    }

    // Nobody asked for these kinds by name, so one that cannot be listed is no error.
    private static void eachType(ClusterLink link, Predicate<ApiType> chosen, Consumer<ApiType> action) {
        link.forEach(link.kube().discovery().listable().stream().filter(chosen).toList(), type -> {
            try {
                action.accept(type);
            } catch (KubeException e) {
                if (e.status() == 0) {
                    throw e;
                }
                LOG.debug("Skipping {}: {}", type.groupKind(), e.getMessage());
            }
        });
    }
}
