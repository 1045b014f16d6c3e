package dev.plumb.controller.plan;

import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.Names;
import dev.plumb.api.model.ObjectMeta;
import dev.plumb.api.problem.ProblemException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.node.ObjectNode;

/** A record kept as JSON in one of Plumb's own annotations. An absent or garbled one reads as the empty record. */
public record StateAnnotation<T extends Record>(String name, Class<T> type) {
    // Most Applications have few of these annotations, and every pass asks for each.
    private static final Map<Class<? extends Record>, Record> EMPTY = new ConcurrentHashMap<>();

    public String key() {
        return Names.STATE_PREFIX + name;
    }

    public T read(ObjectMeta metadata) {
        String text = metadata.annotation(key());
        try {
            return text.isEmpty() ? empty() : Binder.read(Json.parse(text), type);
        } catch (ProblemException garbled) {
            return empty();
        }
    }

    /** The annotation's value; "" for the empty record. */
    public String text(T value) {
        ObjectNode tree = value.equals(empty()) ? Json.object() : Binder.write(value);
        return tree.isEmpty() ? "" : Json.compact(tree);
    }

    private T empty() {
        return type.cast(EMPTY.computeIfAbsent(type, Binder::empty));
    }
}
