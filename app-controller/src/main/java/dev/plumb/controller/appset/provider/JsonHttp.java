package dev.plumb.controller.appset.provider;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.plumb.api.config.Durations;
import dev.plumb.api.json.Json;
import dev.plumb.api.problem.Problem;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.repository.RepoUrls;
import dev.plumb.api.secret.Redactor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.net.ssl.HttpsURLConnection;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** One JSON API. No request leaves its origin, and an answer that is not what was asked for is an error. */
public final class JsonHttp {
    private static final int LARGEST_REPLY = 20_000_000;
    private static final int MOST_PAGES = 1000;
    private static final int MOST_REDIRECTS = 5;
    private static final Pattern NEXT_LINK = Pattern.compile("<([^>]*)>\\s*;\\s*rel=\"?next\\b");
    private static final Pattern PAGE = Pattern.compile("&page=\\d+");

    private record Credential(String header, String scheme, String token) {}

    private record Reply(URI url, int status, Map<String, String> headers, JsonNode body) {
        String header(String name) {
            return headers.getOrDefault(name, "").strip();
        }
    }

    private final URI root;
    private final Trust trust;
    private final Credential credential;
    private final Duration timeout;

    private JsonHttp(URI root, Trust trust, Credential credential, Duration timeout) {
        this.root = root;
        this.trust = trust;
        this.credential = credential;
        this.timeout = timeout;
    }

    public static JsonHttp at(String url, Trust trust) {
        return new JsonHttp(parse(ending(url, "")), trust, new Credential("", "", ""), Duration.ofSeconds(30));
    }

    /** An empty token sends no header. */
    public JsonHttp authorized(String header, String scheme, String token) {
        if (token.chars().anyMatch(c -> c < ' ' || c > '~')) {
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    "the token holds a line break or a character outside ASCII",
                    "Store it afresh.");
        }
        return new JsonHttp(root, trust, new Credential(header, scheme, token), timeout);
    }

    public JsonHttp within(Duration limit) {
        return new JsonHttp(root, trust, credential, limit);
    }

    public JsonNode post(String path, JsonNode body) {
        return json(send(parse(root + path), Json.bytes(body)));
    }

    JsonNode get(String path) {
        return json(send(parse(root + path), null));
    }

    /** Empty where the answer is 404. */
    Optional<JsonNode> find(String path) {
        Reply reply = send(parse(root + path), null);
        return reply.status() == HttpURLConnection.HTTP_NOT_FOUND ? Optional.empty() : Optional.of(json(reply));
    }

    /**
     * The items of every page. Only a 404 for the first fails as {@link Reason#NOT_FOUND}.
     *
     * @param path with a query
     * @param identity the field that tells items apart, since one may slip onto two pages
     */
    <T> List<T> list(String path, String identity, Function<JsonNode, T> read) {
        Map<String, JsonNode> items = new LinkedHashMap<>();
        // Pages count from the start of a list that changes. When one item leaves, another slips onto a page that has
        // been read, and its Application would be deleted. A second reading finds it.
        if (readPages(path, identity, items) > 1) {
            readPages(path, identity, items);
        }
        return items.values().stream().map(read).toList();
    }

    /** Adds what one reading finds, and returns the number of pages. */
    @CanIgnoreReturnValue
    private int readPages(String path, String identity, Map<String, JsonNode> found) {
        Map<String, JsonNode> items = new LinkedHashMap<>();
        Optional<URI> next = Optional.of(parse(root + path));
        int page = 0;
        while (next.isPresent()) {
            page++;
            Reply reply = send(next.get(), null);
            if (page > MOST_PAGES || (page > 1 && reply.status() == HttpURLConnection.HTTP_NOT_FOUND)) {
                throw failure(Reason.UNAVAILABLE, reply.url(), "breaks off or never ends, at page " + page, "");
            }
            JsonNode listed = json(reply);
            if (!(listed.isArray() || listed.isNull())
                    || listed.valueStream()
                            .anyMatch(item -> Json.text(item, identity).isEmpty())) {
                throw failure(
                        Reason.UNAVAILABLE,
                        reply.url(),
                        "did not answer with the list asked for",
                        "Check the api URL.");
            }
            listed.forEach(item -> items.put(Json.text(item, identity), item));
            next = nextPage(reply, page, listed.isEmpty() ? Integer.MAX_VALUE : items.size());
        }
        found.putAll(items);
        return page;
    }

    private Optional<URI> nextPage(Reply reply, int page, int itemsRead) {
        String here = reply.url().toString();
        Matcher link = NEXT_LINK.matcher(reply.header("link"));
        if (link.find()) {
            // Behind a proxy, a server may link to itself under another name.
            URI linked = resolve(reply.url(), link.group(1));
            return Optional.of(
                    isOwn(linked) ? linked : parse(here.replaceFirst("\\?.*", "") + "?" + linked.getRawQuery()));
        }
        String total = reply.header("x-total-count");
        boolean more = !reply.header("x-next-page").isEmpty()
                || (total.matches("\\d{1,9}") && Integer.parseInt(total) > itemsRead);
        return more ? Optional.of(parse(PAGE.matcher(here).replaceAll("") + "&page=" + (page + 1))) : Optional.empty();
    }

    private Reply send(URI url, byte @Nullable [] body) {
        Reply reply = exchange(url, body);
        for (int hops = 0;
                reply.status() / 100 == 3 && !reply.header("location").isEmpty();
                hops++) {
            URI target = resolve(reply.url(), reply.header("location"));
            if (!isOwn(target) || hops == MOST_REDIRECTS) {
                throw failure(Reason.FORBIDDEN, url, "redirects to another host, or in a circle", "Use the final URL.");
            }
            reply = exchange(target, body);
        }
        return reply;
    }

    private boolean isOwn(URI url) {
        return root.getScheme().equalsIgnoreCase(url.getScheme())
                && root.getRawAuthority().equalsIgnoreCase(url.getRawAuthority());
    }

    private Reply exchange(URI url, byte @Nullable [] body) {
        long deadline = System.nanoTime() + timeout.toNanos();
        try {
            HttpURLConnection connection = open(url);
            if (body != null) {
                connection.setDoOutput(true);
                connection.setRequestProperty("Content-Type", "application/json");
                try (OutputStream out = connection.getOutputStream()) {
                    out.write(body);
                }
            }
            int status = connection.getResponseCode();
            Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
            connection
                    .getHeaderFields()
                    .forEach((name, values) -> headers.put(String.valueOf(name), String.join(",", values)));
            try (InputStream in = status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
                return new Reply(
                        url,
                        status,
                        headers,
                        in == null ? MissingNode.getInstance() : parseOrMissing(readAll(in, deadline)));
            }
        } catch (SocketTimeoutException e) {
            throw failure(Reason.UNAVAILABLE, url, "did not answer within " + Durations.format(timeout), "");
        } catch (IOException | IllegalArgumentException e) {
            throw failure(
                    Reason.UNAVAILABLE,
                    url,
                    "cannot be read (" + e + ")",
                    "Check the URL, the network and the certificate.");
        }
    }

    private HttpURLConnection open(URI url) throws IOException {
        HttpURLConnection connection = (HttpURLConnection) url.toURL().openConnection();
        if (connection instanceof HttpsURLConnection secure) {
            trust.applyTo(secure);
        }
        int millis = (int) Math.min(timeout.toMillis(), Integer.MAX_VALUE);
        connection.setConnectTimeout(millis);
        connection.setReadTimeout(millis);
        connection.setInstanceFollowRedirects(false);
        connection.setRequestProperty("Accept", "application/json");
        connection.setRequestProperty("User-Agent", "plumb");
        if (!credential.token().isEmpty()) {
            connection.setRequestProperty(credential.header(), credential.scheme() + credential.token());
        }
        return connection;
    }

    private static byte[] readAll(InputStream in, long deadline) throws IOException {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        byte[] buffer = new byte[16_384];
        for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
            all.write(buffer, 0, count);
            if (all.size() > LARGEST_REPLY) {
                throw new IOException("the reply is over the limit of 20 MB");
            } else if (System.nanoTime() - deadline > 0) {
                throw new SocketTimeoutException();
            }
        }
        return all.toByteArray();
    }

    private static JsonNode parseOrMissing(byte[] bytes) {
        try {
            return Json.parse(bytes);
        } catch (ProblemException notJson) {
            return MissingNode.getInstance();
        }
    }

    private JsonNode json(Reply reply) {
        JsonNode body = reply.body();
        if (reply.status() / 100 != 2) {
            throw refusal(reply, Redactor.scrubText(Json.text(body, "message"), List.of(credential.token())));
        } else if (body.isMissingNode()) {
            throw failure(Reason.UNAVAILABLE, reply.url(), "did not answer with JSON", "Check the URL.");
        }
        return body;
    }

    private ProblemException refusal(Reply reply, String message) {
        String cause = "answered " + reply.status()
                + (message.isEmpty() ? "" : ": " + message.substring(0, Math.min(200, message.length())));
        if (reply.status() == 429 || reply.header("x-ratelimit-remaining").equals("0")) {
            return failure(
                    Reason.UNAVAILABLE,
                    reply.url(),
                    cause,
                    "Its rate limit is used up; use a token, or poll less often.");
        }
        return switch (reply.status()) {
            case 401 -> failure(Reason.UNAUTHENTICATED, reply.url(), cause, "Check the token.");
            case 403 -> failure(Reason.FORBIDDEN, reply.url(), cause, "Check what the token may read.");
            case 404 ->
                failure(Reason.NOT_FOUND, reply.url(), cause, "Check the names, and that the token may see them.");
            default -> failure(Reason.UNAVAILABLE, reply.url(), cause, "");
        };
    }

    private ProblemException failure(Reason reason, URI url, String cause, String remedy) {
        return new ProblemException(
                reason,
                Redactor.scrubText(url.toString().replaceFirst("\\?.*", "") + " " + cause, List.of(credential.token())),
                remedy);
    }

    private static URI resolve(URI base, String reference) {
        return parse(
                reference.startsWith("/") ? base.getScheme() + "://" + base.getRawAuthority() + reference : reference);
    }

    private static URI parse(String url) {
        var invalid = new Problem(
                Reason.INVALID_INPUT, "\"" + RepoUrls.display(url) + "\" is not an http or https URL", "Correct it.");
        try {
            URI parsed = new URI(url);
            if (parsed.getRawAuthority() == null || !url.matches("(?i)https?:.*")) {
                throw new ProblemException(invalid);
            }
            return parsed;
        } catch (URISyntaxException e) {
            throw new ProblemException(invalid);
        }
    }

    /** The URL without a trailing slash, and with this ending unless it has it. */
    static String ending(String url, String ending) {
        String trimmed = url.replaceFirst("/+$", "");
        return trimmed.endsWith(ending) ? trimmed : trimmed + ending;
    }

    static String encode(String segment) {
        if (segment.equals("..")) {
            throw new ProblemException(
                    Reason.INVALID_INPUT, "a name or path holds \"..\"", "Write it from the repository's root.");
        }
        return URLEncoder.encode(segment, UTF_8).replace("+", "%20");
    }

    static String encodePath(String path) {
        return Arrays.stream(path.split("/"))
                .filter(segment -> !segment.isEmpty() && !segment.equals("."))
                .map(JsonHttp::encode)
                .collect(Collectors.joining("/"));
    }
}
