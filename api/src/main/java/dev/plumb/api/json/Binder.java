package dev.plumb.api.json;

import dev.plumb.api.Internal;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Turns JSON trees into records and back, the way Kubernetes objects are read and written.
 *
 * <p>An absent or null field reads as its zero: "", 0, false, an empty list, map or record. Zeros are left out when
 * writing. A {@code @Nullable} component tells absent from zero in both directions. Unknown fields are skipped,
 * and a record can ask for a list of them: {@link UnknownFields.Listed}.
 *
 * <p>Components may be strings, numbers, booleans, {@link Instant}, enums (by {@code toString}), records, lists, maps
 * with string keys and JSON trees. Enums and instants have no zero, so they must be nullable unless always present.
 */
public final class Binder {
    // The same few times recur in every version of an object, and parsing one is slow.
    private static final Map<String, Instant> RECENT_TIMES = new ConcurrentHashMap<>();
    private static final int MOST_RECENT_TIMES = 256;

    private static final Map<Class<? extends Record>, Record> EMPTY = new ConcurrentHashMap<>();

    private Binder() {}

    public static <T> T read(JsonNode node, Class<T> type) {
        try {
            return type.cast(value(node, type));
        } catch (Mismatch mismatch) {
            throw mismatch.problem();
        }
    }

    public static <T> List<T> readList(JsonNode node, Class<T> type) {
        try {
            return list(node, type).stream().map(type::cast).toList();
        } catch (Mismatch mismatch) {
            throw mismatch.problem();
        }
    }

    /** A copy whose keys are spelled as the record's fields are, since Go matches them in any letter case. */
    @Internal
    public static JsonNode respell(JsonNode node, Class<?> type) {
        if (!node.isObject() || !type.isRecord()) {
            return node;
        }
        ObjectNode copy = Json.object();
        node.forEachEntry((key, value) -> RecordShape.of(type).parts().stream()
                .filter(part -> part.name().equalsIgnoreCase(key))
                .findFirst()
                .ifPresentOrElse(
                        part -> copy.set(
                                part.name(), part.type() instanceof Class<?> nested ? respell(value, nested) : value),
                        () -> copy.set(key, value)));
        return copy;
    }

    /** The record whose every component is zero. */
    public static <T extends Record> T empty(Class<T> type) {
        return read(MissingNode.getInstance(), type);
    }

    /** As {@link #empty}, but made only once. Not for a record that holds a JSON tree, which one caller could change for all. */
    @Internal
    public static <T extends Record> T sharedEmpty(Class<T> type) {
        return type.cast(EMPTY.computeIfAbsent(type, Binder::empty));
    }

    /** A copy of a record with its JSON form edited. */
    public static <T extends Record> T edit(T value, Class<T> type, Consumer<ObjectNode> edit) {
        ObjectNode tree = write(value);
        edit.accept(tree);
        return read(tree, type);
    }

    public static ObjectNode write(Record value) {
        ObjectNode tree = Json.object();
        for (RecordShape.Part part : RecordShape.of(value.getClass()).parts()) {
            Object content = part.valueIn(value);
            if (content != null) {
                JsonNode node = tree(content);
                if (part.nullable() || part.required() || !isZero(node)) {
                    tree.set(part.name(), node);
                }
            }
        }
        return tree;
    }

    /** The JSON form of any value that a component may hold. */
    public static JsonNode tree(Object value) {
        JsonNodeFactory nodes = JsonNodeFactory.instance;
        if (value instanceof String text) {
            return nodes.stringNode(text);
        } else if (value instanceof Boolean flag) {
            return nodes.booleanNode(flag);
        } else if (value instanceof Double fraction) {
            return nodes.numberNode(fraction.doubleValue());
        } else if (value instanceof Number number) {
            long whole = number.longValue();
            return whole == (int) whole ? nodes.numberNode((int) whole) : nodes.numberNode(whole);
        } else if (value instanceof Record nested) {
            return write(nested);
        } else if (value instanceof JsonNode node) {
            return node.deepCopy();
        } else if (value instanceof Collection<?> items) {
            ArrayNode array = Json.array();
            items.forEach(item -> array.add(tree(item)));
            return array;
        } else if (value instanceof Map<?, ?> entries) {
            ObjectNode object = Json.object();
            entries.forEach((key, item) -> object.set(key.toString(), tree(item)));
            return object;
        } else if (value instanceof Instant time) {
            return nodes.stringNode(time.truncatedTo(ChronoUnit.SECONDS).toString());
        } else if (value instanceof Enum<?>) {
            return nodes.stringNode(value.toString());
        }
        throw new IllegalArgumentException("no JSON form for " + value.getClass());
    }

    private static boolean isZero(JsonNode node) {
        return switch (node.getNodeType()) {
            case STRING -> node.stringValue().isEmpty();
            case BOOLEAN -> !node.booleanValue();
            case NUMBER -> node.numberValue().doubleValue() == 0;
            default -> node.isEmpty();
        };
    }

    private static boolean isAbsent(JsonNode node) {
        return node.isMissingNode() || node.isNull();
    }

    private static Object value(JsonNode node, Type type) {
        if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            return generic.getRawType() == List.class ? list(node, arguments[0]) : map(node, arguments[1]);
        }
        Class<?> plain = (Class<?>) type;
        if (plain == String.class) {
            return present(node, node.isString(), "a string") ? node.stringValue() : "";
        } else if (plain == boolean.class || plain == Boolean.class) {
            return present(node, node.isBoolean(), "true or false") && node.booleanValue();
        } else if (plain == long.class || plain == Long.class) {
            return present(node, node.isNumber() && node.canConvertToLong(), "a whole number") ? node.longValue() : 0L;
        } else if (plain == int.class || plain == Integer.class) {
            return present(node, node.isNumber() && node.canConvertToInt(), "a whole number") ? node.intValue() : 0;
        } else if (plain == double.class) {
            return present(node, node.isNumber(), "a number")
                    ? node.numberValue().doubleValue()
                    : 0d;
        } else if (plain == ObjectNode.class) {
            return present(node, node.isObject(), "a map") ? node : Json.object();
        } else if (plain == JsonNode.class) {
            return node;
        } else if (plain == Instant.class) {
            return instant(node);
        }
        return plain.isEnum() ? constant(node, plain.getEnumConstants()) : record(node, plain);
    }

    private static boolean present(JsonNode node, boolean fits, String expected) {
        if (!fits && !isAbsent(node)) {
            throw new Mismatch(expected);
        }
        return fits;
    }

    private static Object record(JsonNode node, Class<?> type) {
        RecordShape shape = RecordShape.of(type);
        present(node, node.isObject(), "a map");
        List<RecordShape.Part> parts = shape.parts();
        @Nullable Object[] values = new Object[parts.size() + (shape.listsUnknown() ? 1 : 0)];
        for (int i = 0; i < parts.size(); i++) {
            RecordShape.Part part = parts.get(i);
            JsonNode child = node.path(part.name());
            try {
                values[i] =
                        part.nullable() && isUnset(child, part.type()) ? null : below(part.name(), child, part.type());
            } catch (Mismatch mismatch) {
                values[i] =
                        salvage(child, part.type(), shape.leniencyAbout(part).orElseThrow(() -> mismatch));
            }
        }
        if (shape.listsUnknown()) {
            values[parts.size()] = UnknownFields.in(node, type);
        }
        return shape.create(values);
    }

    private static @Nullable Object salvage(JsonNode unreadable, Type type, Lenient lenient) {
        if (type instanceof ParameterizedType list) {
            return readableItems(unreadable, list);
        }
        return lenient.otherwise().isEmpty() ? null : value(tree(lenient.otherwise()), type);
    }

    private static List<Object> readableItems(JsonNode node, ParameterizedType list) {
        return node.valueStream()
                .flatMap(item -> {
                    try {
                        return Stream.of(value(item, list.getActualTypeArguments()[0]));
                    } catch (Mismatch unreadable) {
                        return Stream.empty();
                    }
                })
                .toList();
    }

    // Go writes an unset enumeration or time as the empty string.
    private static boolean isUnset(JsonNode node, Type type) {
        return isAbsent(node)
                || (type != String.class
                        && type != JsonNode.class
                        && node.isString()
                        && node.stringValue().isEmpty());
    }

    private static Object below(String step, JsonNode node, Type type) {
        try {
            return value(node, type);
        } catch (Mismatch mismatch) {
            mismatch.path.addFirst(step);
            throw mismatch;
        }
    }

    private static List<Object> list(JsonNode node, Type itemType) {
        if (!present(node, node.isArray(), "a list")) {
            return List.of();
        }
        Object[] items = new Object[node.size()];
        for (int i = 0; i < items.length; i++) {
            items[i] = below(Integer.toString(i), node.path(i), itemType);
        }
        return List.of(items);
    }

    private static Map<String, Object> map(JsonNode node, Type itemType) {
        if (!present(node, node.isObject(), "a map") || node.isEmpty()) {
            return Map.of();
        }
        Map<String, Object> entries = new LinkedHashMap<>();
        node.properties()
                .forEach(entry -> entries.put(entry.getKey(), below(entry.getKey(), entry.getValue(), itemType)));
        return Collections.unmodifiableMap(entries);
    }

    private static Instant instant(JsonNode node) {
        if (RECENT_TIMES.size() > MOST_RECENT_TIMES) {
            RECENT_TIMES.clear();
        }
        try {
            return RECENT_TIMES.computeIfAbsent(Json.text(node), Instant::parse);
        } catch (DateTimeParseException e) {
            throw new Mismatch("a time such as 2030-01-31T12:00:00Z");
        }
    }

    private static Object constant(JsonNode node, Object[] constants) {
        for (Object constant : constants) {
            if (constant.toString().equals(Json.text(node))) {
                return constant;
            }
        }
        throw new Mismatch("one of " + Arrays.toString(constants));
    }

    /** Collects the path to a wrongly typed field on its way up. */
    private static final class Mismatch extends RuntimeException {
        private static final long serialVersionUID = 1;
        private final ArrayDeque<String> path = new ArrayDeque<>();

        Mismatch(String expected) {
            super(expected, null, false, false);
        }

        ProblemException problem() {
            String subject = path.isEmpty() ? "the value" : String.join(".", path);
            return new ProblemException(
                    Reason.INVALID_INPUT, subject + " must be " + getMessage(), "Correct that field.");
        }
    }
}
