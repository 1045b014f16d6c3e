package dev.plumb.controller.template;

import static dev.plumb.controller.template.TemplateFunction.taking;
import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Sprig's functions on slash-separated paths and URLs. They never look at a disk or host. */
final class PathFunctions {
    private PathFunctions() {}

    static @Nullable TemplateFunction find(String name) {
        return switch (name) {
            case "base", "osBase" -> taking(1, a -> base(a.text(0)));
            case "dir", "osDir" ->
                taking(1, a -> clean(a.text(0).substring(0, a.text(0).lastIndexOf('/') + 1)));
            case "clean", "osClean" -> taking(1, a -> clean(a.text(0)));
            case "ext", "osExt" -> taking(1, a -> extension(a.text(0)));
            case "isAbs", "osIsAbs" -> taking(1, a -> a.text(0).startsWith("/"));
            case "urlParse" -> taking(1, a -> parseUrl(a.text(0)));
            case "urlJoin" -> taking(1, a -> joinUrl(a.map(0)));
            default -> null;
        };
    }

    private static String base(String path) {
        String[] segments = path.split("/");
        return path.isEmpty() ? "." : segments.length == 0 ? "/" : segments[segments.length - 1];
    }

    private static String extension(String path) {
        int dot = path.lastIndexOf('.');
        return dot > path.lastIndexOf('/') ? path.substring(dot) : "";
    }

    private static String clean(String path) {
        boolean rooted = path.startsWith("/");
        Deque<String> kept = new ArrayDeque<>();
        for (String segment : path.split("/")) {
            if (segment.equals("..")
                    && (rooted || (!kept.isEmpty() && !kept.getLast().equals("..")))) {
                kept.pollLast();
            } else if (!segment.isEmpty() && !segment.equals(".")) {
                kept.add(segment);
            }
        }
        return rooted ? "/" + String.join("/", kept) : kept.isEmpty() ? "." : String.join("/", kept);
    }

    private static Map<String, Object> parseUrl(String text) {
        URI url;
        try {
            url = new URI(text);
        } catch (URISyntaxException e) {
            throw new Failure("not a URL: " + e.getReason());
        }
        String authority = requireNonNullElse(url.getRawAuthority(), "");
        int user = authority.lastIndexOf('@');
        String host = authority.substring(user + 1);
        return new HashMap<>(Map.of(
                "scheme", requireNonNullElse(url.getScheme(), "").toLowerCase(Locale.ROOT),
                "userinfo", authority.substring(0, Math.max(0, user)),
                "host", host,
                "hostname", host.replaceFirst(":\\d*$", "").replaceAll("[\\[\\]]", ""),
                "path", requireNonNullElse(url.getPath(), ""),
                "query", requireNonNullElse(url.getRawQuery(), ""),
                "fragment", requireNonNullElse(url.getFragment(), ""),
                "opaque", url.isOpaque() ? url.getRawSchemeSpecificPart() : ""));
    }

    private static String joinUrl(Map<String, @Nullable Object> parts) {
        UnaryOperator<String> part = key -> Values.print(parts.getOrDefault(key, ""));
        String authority = around("", part.apply("userinfo"), "@") + part.apply("host");
        String path = escape(part.apply("path"));
        String located = authority.isEmpty() && part.apply("scheme").isEmpty()
                ? path
                : around(
                        "//",
                        authority + (authority.isEmpty() || path.startsWith("/") ? path : around("/", path, "")),
                        "");
        return around("", part.apply("scheme"), ":")
                + (part.apply("opaque").isEmpty() ? located : part.apply("opaque"))
                + around("?", part.apply("query"), "")
                + around("#", escape(part.apply("fragment")), "");
    }

    private static String around(String before, String text, String after) {
        return text.isEmpty() ? "" : before + text + after;
    }

    private static String escape(String path) {
        String escaped = Quoting.query(path).replace("+", "%20");
        for (char kept : "$&+,/:;=@".toCharArray()) {
            escaped = escaped.replace(Quoting.query(String.valueOf(kept)), String.valueOf(kept));
        }
        return escaped;
    }
}
