package dev.plumb.api.json;

import java.io.InputStream;
import java.io.OutputStream;
import java.io.Writer;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Turns tokens into trees and back, and fails with Jackson's own exceptions. Jackson's mapper gives the same results, but
 * making one loads 500 classes, a tenth of a command's time.
 */
public final class JsonStreams {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    // A factory remembers the keys that its parsers meet, and a parser that meets a new one copies them all. Managed
    // fields bring keys that are never seen again, such as an owner's UID, so no factory parses for long.
    private static final int PARSERS_PER_FACTORY = 1_000;
    private static final AtomicLong PARSERS_MADE = new AtomicLong();
    private static volatile JsonFactory parsers = FACTORY;

    private JsonStreams() {}

    /** It may stay open for long, as a watch's does, so it holds no keys but those of its own stream. */
    public static JsonParser parser(InputStream input) {
        return FACTORY.copy().createParser(ObjectReadContext.empty(), input);
    }

    public static JsonParser parser(String text) {
        return parserFactory().createParser(ObjectReadContext.empty(), text);
    }

    /** The only value in these bytes, or a missing node if there is none. */
    public static JsonNode read(byte[] bytes) {
        try (JsonParser parser = parserFactory().createParser(ObjectReadContext.empty(), bytes)) {
            JsonNode value = parser.nextToken() == null ? NODES.missingNode() : read(parser);
            if (parser.nextToken() != null) {
                throw new StreamReadException(parser, "more follows the value");
            }
            return value;
        }
    }

    /** The value that begins at the current token. It reads no further, so it never waits for a stream's next value. */
    public static JsonNode read(JsonParser parser) {
        return switch (parser.currentToken()) {
            case START_OBJECT -> object(parser);
            case START_ARRAY -> array(parser);
            case VALUE_STRING -> NODES.stringNode(parser.getString());
            case VALUE_NUMBER_INT -> integer(parser);
            case VALUE_NUMBER_FLOAT -> NODES.numberNode(parser.getDoubleValue());
            case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(parser.getBooleanValue());
            case VALUE_NULL -> NODES.nullNode();
            default -> throw new StreamReadException(parser, "no value begins here");
        };
    }

    public static void write(JsonNode node, OutputStream output) {
        try (JsonGenerator generator = FACTORY.createGenerator(ObjectWriteContext.empty(), output)) {
            write(node, generator);
        }
    }

    static void write(JsonNode node, Writer output) {
        try (JsonGenerator generator = FACTORY.createGenerator(ObjectWriteContext.empty(), output)) {
            write(node, generator);
        }
    }

    private static JsonFactory parserFactory() {
        if (PARSERS_MADE.getAndIncrement() % PARSERS_PER_FACTORY == 0) {
            parsers = FACTORY.copy();
        }
        return parsers;
    }

    private static ObjectNode object(JsonParser parser) {
        ObjectNode object = NODES.objectNode();
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            parser.nextToken();
            object.set(name, read(parser));
        }
        return object;
    }

    private static ArrayNode array(JsonParser parser) {
        ArrayNode array = NODES.arrayNode();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            array.add(read(parser));
        }
        return array;
    }

    private static JsonNode integer(JsonParser parser) {
        return switch (parser.getNumberType()) {
            case INT -> NODES.numberNode(parser.getIntValue());
            case LONG -> NODES.numberNode(parser.getLongValue());
            default -> NODES.numberNode(parser.getBigIntegerValue());
        };
    }

    private static void write(JsonNode node, JsonGenerator generator) {
        if (node.isString()) {
            generator.writeString(node.stringValue());
        } else if (node.isObject()) {
            generator.writeStartObject();
            for (Map.Entry<String, JsonNode> field : node.properties()) {
                generator.writeName(field.getKey());
                write(field.getValue(), generator);
            }
            generator.writeEndObject();
        } else if (node.isArray()) {
            generator.writeStartArray();
            for (JsonNode item : node) {
                write(item, generator);
            }
            generator.writeEndArray();
        } else if (node.isNull() || node.isMissingNode()) {
            generator.writeNull();
        } else {
            node.serialize(generator, null);
        }
    }
}
