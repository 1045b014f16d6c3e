package dev.plumb.api.model;

import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Field;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What to take from Git, where to put it, and how that is going. */
public record Application(
        ObjectMeta metadata,
        @Field(required = true) ApplicationSpec spec,
        @Nullable Operation operation,
        ApplicationStatus status) {
    public static Application of(JsonNode object) {
        return Binder.read(object, Application.class);
    }

    public String name() {
        return metadata.name();
    }

    public ObjectName key() {
        return metadata.objectName();
    }
}
