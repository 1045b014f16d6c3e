package dev.plumb.api.inspect;

import dev.plumb.api.model.Health;
import dev.plumb.api.model.Info;
import dev.plumb.api.model.ResourceKey;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An Application's objects and all that they own, in the shape that the REST API serves. */
public record ResourceTree(List<Node> nodes, List<Node> orphanedNodes) {

    /** The uid is empty for an object that is desired but not live. */
    public record Node(
            String group,
            String version,
            String kind,
            String namespace,
            String name,
            String uid,
            String resourceVersion,
            @Nullable Instant createdAt,
            List<Ref> parentRefs,
            @Nullable Health health,
            List<String> images,
            List<Info> info) {

        public ResourceKey key() {
            return new ResourceKey(group, kind, namespace, name);
        }
    }

    public record Ref(String group, String version, String kind, String namespace, String name, String uid) {}
}
