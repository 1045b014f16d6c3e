package dev.plumb.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The values of a query or a form, by name. */
public record Parameters(Map<String, List<String>> values) {
    public static Parameters parse(String encoded) {
        Map<String, List<String>> values = new LinkedHashMap<>();
        for (String pair : encoded.split("&")) {
            if (!pair.isEmpty()) {
                String[] parts = pair.split("=", 2);
                values.computeIfAbsent(decode(parts[0]), name -> new ArrayList<>())
                        .add(parts.length == 1 ? "" : decode(parts[1]));
            }
        }
        return new Parameters(values);
    }

    /** Undoes percent-encoding in one segment of a path, where a plus sign is itself. */
    public static String decodeSegment(String segment) {
        return decode(segment.replace("+", "%2B"));
    }

    /** Text made safe for a path segment, a query or a form. */
    public static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    /** A query or form of these values. */
    public static String encode(Map<String, String> values) {
        return values.entrySet().stream()
                .map(entry -> encode(entry.getKey()) + "=" + encode(entry.getValue()))
                .collect(Collectors.joining("&"));
    }

    /** The first value, or "". */
    public String get(String name) {
        return all(name).isEmpty() ? "" : all(name).get(0);
    }

    public List<String> all(String name) {
        return values.getOrDefault(name, List.of());
    }

    private static String decode(String text) {
        try {
            return URLDecoder.decode(text, UTF_8);
        } catch (IllegalArgumentException e) {
            throw new ProblemException(
                    Reason.INVALID_INPUT, "the request holds a broken percent-escape", "Write a literal % as %25.");
        }
    }
}
