package dev.plumb.server.ui;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plumb.api.text.Digests;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The files beside this class, each read when it is first asked for. */
final class Assets {
    // No dot but the extension's, so no name can leave the folder or name a class.
    private static final Pattern NAME = Pattern.compile("(?:[a-z-]{1,40}/){0,2}[a-z-]{1,40}\\.(js|css|svg)");
    private static final Map<String, String> TYPES =
            Map.of("js", "text/javascript; charset=utf-8", "css", "text/css; charset=utf-8", "svg", "image/svg+xml");

    /** @param tag for the ETag header, with its quotes */
    record Asset(String type, String text, String tag) {}

    private final Map<String, Asset> read = new ConcurrentHashMap<>();

    Optional<Asset> find(String name) {
        Matcher matcher = NAME.matcher(name);
        return matcher.matches() ? load(name, Objects.requireNonNull(TYPES.get(matcher.group(1)))) : Optional.empty();
    }

    /** The page, with its links starting at the server's root path. */
    byte[] page(String root) {
        String attribute = root.replace("&", "&amp;").replace("\"", "&quot;").replace("<", "&lt;");
        return load("index.html", "text/html")
                .orElseThrow()
                .text()
                .replace("{root}", attribute)
                .getBytes(UTF_8);
    }

    private Optional<Asset> load(String name, String type) {
        return Optional.ofNullable(read.computeIfAbsent(name, absent -> fromClassPath(name, type)));
    }

    private static @Nullable Asset fromClassPath(String name, String type) {
        try (InputStream in = Assets.class.getResourceAsStream(name)) {
            if (in == null) {
                return null;
            }
            String text = new String(in.readAllBytes(), UTF_8);
            return new Asset(type, text, '"' + Digests.sha256(text).substring(0, 24) + '"');
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
