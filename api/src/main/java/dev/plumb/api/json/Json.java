package dev.plumb.api.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.io.ByteArrayOutputStream;
import java.io.StringWriter;
import java.util.TreeSet;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Reads, writes and builds JSON trees. */
public final class Json {
    private Json() {}

    public static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    public static ArrayNode array() {
        return JsonNodeFactory.instance.arrayNode();
    }

    public static JsonNode parse(String text) {
        return parse(text.getBytes(UTF_8));
    }

    /** Parses one value. The error gives the position and never quotes the input, which may be a secret. */
    public static JsonNode parse(byte[] bytes) {
        try {
            return JsonStreams.read(bytes);
        } catch (JacksonException e) {
            var at = e.getLocation();
            String where = at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
            throw new ProblemException(Reason.INVALID_INPUT, "not valid JSON" + where, "Correct its syntax.");
        }
    }

    public static ObjectNode parseObject(String text) {
        return parseObject(text.getBytes(UTF_8));
    }

    public static ObjectNode parseObject(byte[] bytes) {
        if (parse(bytes) instanceof ObjectNode object) {
            return object;
        }
        throw new ProblemException(Reason.INVALID_INPUT, "not a JSON object", "Write it as {...}.");
    }

    public static byte[] bytes(JsonNode node) {
        var bytes = new ByteArrayOutputStream();
        JsonStreams.write(node, bytes);
        return bytes.toByteArray();
    }

    public static String compact(JsonNode node) {
        var text = new StringWriter();
        JsonStreams.write(node, text);
        return text.toString();
    }

    /** The node below a chain of keys, or a missing node. */
    public static JsonNode at(JsonNode node, String... keys) {
        JsonNode found = node;
        for (String key : keys) {
            found = found.path(key);
        }
        return found;
    }

    /** The scalar below a chain of keys as text, or "" where there is none. */
    public static String text(JsonNode node, String... keys) {
        JsonNode found = at(node, keys);
        return found.isValueNode() && !found.isNull() ? found.asString() : "";
    }

    /** The whole number below a chain of keys, or 0 where there is none. */
    public static long number(JsonNode node, String... keys) {
        JsonNode found = at(node, keys);
        return found.isNumber() ? found.numberValue().longValue() : 0;
    }

    /** Whether the value below a chain of keys is the boolean true. */
    public static boolean flag(JsonNode node, String... keys) {
        JsonNode found = at(node, keys);
        return found.isBoolean() && found.booleanValue();
    }

    /** The object below a chain of keys, made where a step is missing or is no object. */
    @CanIgnoreReturnValue
    public static ObjectNode objectAt(ObjectNode node, String... keys) {
        ObjectNode found = node;
        for (String key : keys) {
            found = found.get(key) instanceof ObjectNode child ? child : found.putObject(key);
        }
        return found;
    }

    /** A copy whose objects list their keys in order, so that equal trees have equal bytes. */
    public static JsonNode sorted(JsonNode node) {
        if (node.isObject()) {
            ObjectNode copy = object();
            new TreeSet<>(node.propertyNames()).forEach(key -> copy.set(key, sorted(node.path(key))));
            return copy;
        }
        if (node.isArray()) {
            ArrayNode copy = array();
            node.forEach(item -> copy.add(sorted(item)));
            return copy;
        }
        return node;
    }

    /** Equality that does not tell 1 from 1L or 1.0, as JSON does not. */
    public static boolean same(JsonNode a, JsonNode b) {
        return a.equals(
                (x, y) -> x.equals(y)
                                || (x.isNumber()
                                        && y.isNumber()
                                        && x.decimalValue().compareTo(y.decimalValue()) == 0)
                        ? 0
                        : 1,
                b);
    }
}
