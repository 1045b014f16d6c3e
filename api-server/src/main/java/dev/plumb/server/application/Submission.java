package dev.plumb.server.application;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.Names;
import dev.plumb.api.model.ObjectMeta;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.server.call.Call;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What a caller may set on an Application or ApplicationSet: never its status, operation or Plumb's own state. */
final class Submission {
    private Submission() {}

    /** The object to create. */
    static ObjectNode fresh(ApiType type, ObjectName name, JsonNode submitted) {
        return over(type.newObject(name), submitted);
    }

    /** A copy of the stored object with the spec, labels, annotations and finalizers of the submitted one. */
    static ObjectNode over(ObjectNode stored, JsonNode submitted) {
        ObjectMeta wanted = ObjectMeta.of(submitted);
        Map<String, String> annotations = new TreeMap<>(wanted.annotations());
        annotations.keySet().removeIf(Submission::isState);
        ObjectMeta.of(stored).annotations().forEach((key, value) -> {
            if (isState(key)) {
                annotations.put(key, value);
            }
        });
        if (!(submitted.get("spec") instanceof ObjectNode spec)) {
            throw Call.invalid("the request has no spec", "Send the whole object.");
        }
        ObjectNode next = stored.deepCopy().set("spec", spec.deepCopy());
        ObjectNode metadata = Json.objectAt(next, "metadata");
        Map.of("labels", wanted.labels(), "annotations", annotations, "finalizers", wanted.finalizers())
                .forEach((key, value) -> {
                    metadata.set(key, Binder.tree(value));
                    if (metadata.path(key).isEmpty()) {
                        metadata.remove(key);
                    }
                });
        return next;
    }

    /** As {@link #over}, but labels and annotations that the submitted object does not name stay. */
    static ObjectNode merged(ObjectNode stored, ObjectNode submitted) {
        ObjectNode both = submitted.deepCopy();
        for (String key : List.of("labels", "annotations")) {
            Json.at(stored, "metadata", key).forEachEntry((name, value) -> Json.objectAt(both, "metadata", key)
                    .putIfAbsent(name, value));
        }
        return over(stored, both);
    }

    /** Whether storing the submitted object would change nothing that a person wrote. */
    static boolean repeats(ObjectNode stored, ObjectNode submitted, Class<? extends Record> specType) {
        ObjectMeta before = ObjectMeta.of(stored);
        ObjectMeta after = ObjectMeta.of(merged(stored, submitted));
        return before.labels().equals(after.labels())
                && before.annotations().equals(after.annotations())
                && before.finalizers().containsAll(after.finalizers())
                && Binder.read(stored.path("spec"), specType).equals(Binder.read(submitted.path("spec"), specType));
    }

    static ProblemException differs(String kind) {
        return Call.invalid("existing " + kind + " spec is different, use upsert flag to force update", "");
    }

    private static boolean isState(String annotation) {
        return annotation.startsWith(Names.STATE_PREFIX) && !annotation.equals(Names.APPROVED_DELETION);
    }
}
