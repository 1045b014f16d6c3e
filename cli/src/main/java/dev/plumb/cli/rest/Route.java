package dev.plumb.cli.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.net.URLEncoder;
import java.util.List;
import java.util.stream.Stream;

/** A path and query on a server. Every part is encoded, so a name can never address anything else. */
public record Route(String path, List<String> query) {
    /** Below /api/v1. */
    public static Route api(String... segments) {
        return new Route("/api/v1", List.of()).below(segments);
    }

    public Route below(String... segments) {
        var longer = new StringBuilder(path);
        for (String segment : segments) {
            if (segment.isEmpty() || segment.equals(".") || segment.equals("..")) {
                throw new ProblemException(Reason.INVALID_INPUT, "\"" + segment + "\" is not a valid name", "");
            }
            longer.append('/').append(encode(segment));
        }
        return new Route(longer.toString(), query);
    }

    /** With one more parameter, unless its value is "". */
    public Route with(String name, Object value) {
        String text = value.toString();
        return text.isEmpty()
                ? this
                : new Route(
                        path,
                        Stream.concat(query.stream(), Stream.of(name + "=" + encode(text)))
                                .toList());
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    @Override
    public String toString() {
        return query.isEmpty() ? path : path + "?" + String.join("&", query);
    }
}
