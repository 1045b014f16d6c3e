package dev.plumb.api.crd;

import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.json.RecordShape;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.node.ObjectNode;

/** The OpenAPI schema of whatever {@link Binder} can bind. */
final class Schemas {
    private static final String KEEP_UNKNOWN = "x-kubernetes-preserve-unknown-fields";

    private final Set<Class<?>> enclosing = new HashSet<>();

    private Schemas() {}

    static ObjectNode of(Class<? extends Record> model) {
        return new Schemas().schema(model);
    }

    static ObjectNode typed(String type) {
        return Json.object().put("type", type);
    }

    /** Any object, stored as it is. */
    static ObjectNode open() {
        return typed("object").put(KEEP_UNKNOWN, true);
    }

    /** Any value, stored as it is. */
    static ObjectNode anything() {
        return Json.object().put(KEEP_UNKNOWN, true);
    }

    private ObjectNode schema(Type type) {
        if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            return generic.getRawType() == List.class
                    ? typed("array").set("items", schema(arguments[0]))
                    : typed("object").set("additionalProperties", schema(arguments[1]));
        }
        Class<?> plain = (Class<?>) type;
        // A schema cannot refer to itself, so a record inside itself is left open.
        if (plain == ObjectNode.class || enclosing.contains(plain)) {
            return open();
        }
        return plain.isRecord() ? record(plain) : scalar(plain);
    }

    private static ObjectNode scalar(Class<?> type) {
        return switch (type.isEnum() ? "String" : type.getSimpleName()) {
            case "String" -> typed("string");
            case "boolean", "Boolean" -> typed("boolean");
            case "long", "Long" -> typed("integer").put("format", "int64");
            case "int", "Integer" -> typed("integer").put("format", "int32");
            case "double" -> typed("number");
            case "Instant" -> typed("string").put("format", "date-time");
            case "JsonNode" -> anything();
            default -> throw new IllegalArgumentException("no schema for " + type);
        };
    }

    private ObjectNode record(Class<?> type) {
        enclosing.add(type);
        ObjectNode schema = typed("object");
        List<RecordShape.Part> parts = RecordShape.of(type).parts();
        parts.stream().filter(RecordShape.Part::required).forEach(part -> schema.withArrayProperty("required")
                .add(part.name()));
        parts.forEach(part -> Json.objectAt(schema, "properties").set(part.name(), schema(part.type())));
        enclosing.remove(type);
        return schema;
    }
}
