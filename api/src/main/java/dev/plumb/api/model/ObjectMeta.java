package dev.plumb.api.model;

import dev.plumb.api.Internal;
import dev.plumb.api.json.Binder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The parts of an object's metadata that Plumb reads. */
public record ObjectMeta(
        String name,
        String namespace,
        String uid,
        String resourceVersion,
        long generation,
        @Nullable Instant creationTimestamp,
        @Nullable Instant deletionTimestamp,
        Map<String, String> labels,
        Map<String, String> annotations,
        List<String> finalizers,
        List<OwnerReference> ownerReferences) {

    public record OwnerReference(
            String apiVersion, String kind, String name, String uid, boolean controller, boolean blockOwnerDeletion) {}

    public static ObjectMeta of(JsonNode object) {
        return Binder.read(object.path("metadata"), ObjectMeta.class);
    }

    public ObjectName objectName() {
        return new ObjectName(namespace, name);
    }

    /** The annotation's value, or "". */
    public String annotation(String key) {
        return annotations.getOrDefault(key, "");
    }

    /** The annotations by which people instruct Plumb, and those in which it keeps its state. */
    @Internal
    public Map<String, String> plumbAnnotations() {
        return annotations.entrySet().stream()
                .filter(entry -> entry.getKey().contains("plumb.dev/"))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    public boolean isBeingDeleted() {
        return deletionTimestamp != null;
    }
}
