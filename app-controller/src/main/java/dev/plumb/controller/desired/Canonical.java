package dev.plumb.controller.desired;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plumb.api.json.Json;
import dev.plumb.api.model.GroupKind;
import dev.plumb.api.model.Names;
import java.util.Base64;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Brings a manifest into the form in which it is applied and compared. */
public final class Canonical {
    private static final List<String> SERVER_METADATA = List.of(
            "resourceVersion",
            "uid",
            "generation",
            "creationTimestamp",
            "deletionTimestamp",
            "deletionGracePeriodSeconds",
            "selfLink",
            "managedFields");

    private Canonical() {}

    /** Edits the object in place. */
    public static void normalise(ObjectNode object) {
        GroupKind kind = GroupKind.of(object);
        ObjectNode metadata = Json.objectAt(object, "metadata");
        metadata.remove(SERVER_METADATA);
        if (metadata.get("annotations") instanceof ObjectNode annotations) {
            annotations.remove(Names.LAST_APPLIED);
        }
        blankNulls(metadata.path("labels"));
        blankNulls(metadata.path("annotations"));
        if (isBuiltIn(kind)) {
            normaliseBuiltIn(kind, object);
        } else {
            // A null in a custom resource may mean something, as it does among a chart's values.
            dropNulls(metadata);
            object.properties().removeIf(entry -> entry.getValue().isNull());
        }
        for (String map : List.of("labels", "annotations")) {
            if (metadata.path(map).isEmpty()) {
                metadata.remove(map);
            }
        }
    }

    private static boolean isBuiltIn(GroupKind kind) {
        return !kind.group().contains(".") || kind.group().endsWith(".k8s.io");
    }

    private static void normaliseBuiltIn(GroupKind kind, ObjectNode object) {
        object.remove("status");
        List.of("data", "stringData", "binaryData").forEach(map -> blankNulls(object.path(map)));
        dropNulls(object);
        // Each of these is left for a built-in controller to fill in.
        switch (kind.toString()) {
            case "Secret" -> foldStringData(object);
            case "rbac.authorization.k8s.io/ClusterRole" -> {
                if (object.has("aggregationRule")) {
                    object.remove("rules");
                }
            }
            case "PersistentVolumeClaim" -> {
                if (object.get("spec") instanceof ObjectNode spec
                        && Json.text(spec, "volumeName").isEmpty()) {
                    spec.remove("volumeName");
                }
            }
            default -> {}
        }
    }

    // The API server stores stringData under data without recording who owns it, so a removed key would stay for ever.
    private static void foldStringData(ObjectNode secret) {
        if (secret.get("stringData") instanceof ObjectNode plain
                && plain.valueStream().allMatch(JsonNode::isString)) {
            secret.remove("stringData");
            plain.properties().forEach(entry -> Json.objectAt(secret, "data")
                    .put(
                            entry.getKey(),
                            Base64.getEncoder()
                                    .encodeToString(
                                            entry.getValue().stringValue().getBytes(UTF_8))));
        }
    }

    private static void blankNulls(JsonNode map) {
        if (map instanceof ObjectNode entries) {
            List.copyOf(entries.propertyNames()).stream()
                    .filter(key -> entries.path(key).isNull())
                    .forEach(key -> entries.put(key, ""));
        }
    }

    private static void dropNulls(JsonNode node) {
        if (node instanceof ObjectNode object) {
            object.properties().removeIf(entry -> entry.getValue().isNull());
        }
        node.forEach(Canonical::dropNulls);
    }
}
