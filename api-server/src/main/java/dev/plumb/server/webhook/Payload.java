package dev.plumb.server.webhook;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;

/**
 * The few strings of a webhook's body that matter, by dotted path with list indexes left out. The body is scanned and
 * never held as a tree, since it may be large and come from anyone.
 */
final class Payload {
    private static final int MOST_VALUES = 2_000;
    private static final int LONGEST_VALUE = 2_000;
    private static final int DEEPEST = 10;

    // The limit binds only the strings that are read. Others, such as commit messages, are skipped undecoded.
    private static final JsonFactory PARSERS = JsonFactory.builder()
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxStringLength(100_000).build())
            .build();

    private final Map<String, List<String>> values = new HashMap<>();

    Payload(byte[] json, Collection<String> wantedPaths) {
        wantedPaths.forEach(path -> values.put(path, new ArrayList<>()));
        try (JsonParser parser = PARSERS.createParser(ObjectReadContext.empty(), json)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw malformed();
            }
            scan(parser, "", 0);
        } catch (JacksonException e) {
            throw malformed();
        }
    }

    List<String> all(List<String> paths) {
        return paths.stream()
                .flatMap(path -> values.getOrDefault(path, List.of()).stream())
                .distinct()
                .toList();
    }

    /** Whether some of the values at these paths were left out for their number. */
    boolean isCutShort(List<String> paths) {
        return paths.stream()
                .anyMatch(path -> values.getOrDefault(path, List.of()).size() == MOST_VALUES);
    }

    private void scan(JsonParser parser, String path, int depth) {
        JsonToken token = parser.currentToken();
        if (token == JsonToken.VALUE_STRING) {
            keep(parser, values.get(path));
        } else if (depth > DEEPEST || !leadsSomewhere(path)) {
            parser.skipChildren();
        } else if (token == JsonToken.START_ARRAY) {
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                scan(parser, path, depth + 1);
            }
        } else if (token == JsonToken.START_OBJECT) {
            for (String name = parser.nextName(); name != null; name = parser.nextName()) {
                parser.nextToken();
                scan(parser, path.isEmpty() ? name : path + "." + name, depth + 1);
            }
        }
    }

    private boolean leadsSomewhere(String path) {
        return values.keySet().stream().anyMatch(wanted -> wanted.startsWith(path));
    }

    private static void keep(JsonParser parser, @Nullable List<String> found) {
        if (found != null && found.size() < MOST_VALUES) {
            String value = parser.getString();
            if (!value.isEmpty() && value.length() <= LONGEST_VALUE) {
                found.add(value);
            }
        }
    }

    private static ProblemException malformed() {
        return new ProblemException(
                Reason.INVALID_INPUT,
                "webhook: its body is not a JSON object",
                "Set its content type to application/json.");
    }
}
