package dev.plumb.controller.plan;

import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.Names;
import dev.plumb.api.model.ObjectMeta;
import dev.plumb.api.problem.ProblemException;
import tools.jackson.databind.node.ObjectNode;

/** A record kept as JSON in one of Plumb's own annotations. An absent or garbled one reads as the empty record. */
public record StateAnnotation<T extends Record>(String name, Class<T> type) {
    public String key() {
        return Names.STATE_PREFIX + name;
    }

    public T read(ObjectMeta metadata) {
        String text = metadata.annotation(key());
        try {
            return text.isEmpty() ? Binder.sharedEmpty(type) : Binder.read(Json.parse(text), type);
        } catch (ProblemException garbled) {
            return Binder.sharedEmpty(type);
        }
    }

    /** The annotation's value; "" for the empty record. */
    public String text(T value) {
        ObjectNode tree = value.equals(Binder.sharedEmpty(type)) ? Json.object() : Binder.write(value);
        return tree.isEmpty() ? "" : Json.compact(tree);
    }
}
