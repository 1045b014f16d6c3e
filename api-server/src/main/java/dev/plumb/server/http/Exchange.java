package dev.plumb.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.netty.buffer.Unpooled;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.internal.buffer.BufferInternal;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/** One request and its reply. The reply may be written from any thread, by one at a time. */
public final class Exchange {
    private static final int STREAM_BUFFER = 256 * 1024;

    private final HttpServerRequest request;
    private final HttpServerResponse response;
    private final String root;
    private final Context context = Vertx.currentContext();
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private byte[] body = new byte[0];

    Exchange(HttpServerRequest request, String root) {
        this.request = request;
        this.response = request.response();
        this.root = root;
        response.putHeader("X-Content-Type-Options", "nosniff");
        response.closeHandler(unused -> ended.complete(null));
        response.endHandler(unused -> ended.complete(null));
    }

    void setBody(byte[] whole) {
        body = whole;
    }

    public String method() {
        return request.method().name();
    }

    /** The prefix under which the whole server lives, such as "/argocd"; usually "". Links must start with it. */
    public String root() {
        return root;
    }

    /** The path below the root, still percent-encoded. */
    public String path() {
        String path = Objects.requireNonNullElse(request.path(), "/");
        return path.equals(root) ? "/" : path.startsWith(root + "/") ? path.substring(root.length()) : path;
    }

    /** The query as it was sent, or "". */
    public String rawQuery() {
        return Objects.requireNonNullElse(request.query(), "");
    }

    public Parameters query() {
        return Parameters.parse(rawQuery());
    }

    /** The body itself, not a copy. */
    public byte[] body() {
        return body;
    }

    /** The header's first value, or "". */
    public String header(String name) {
        return Objects.requireNonNullElse(request.getHeader(name), "");
    }

    /** The first value of every header, under names that match in any case. */
    public Map<String, String> headers() {
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        request.headers()
                .forEach(header -> headers.putIfAbsent(header.getKey().toLowerCase(Locale.ROOT), header.getValue()));
        return headers;
    }

    /** Every cookie, as name=value. */
    public List<String> cookies() {
        return request.headers().getAll("Cookie").stream()
                .flatMap(line -> Arrays.stream(line.split(";")))
                .map(String::strip)
                .toList();
    }

    /** The cookie's value, or "". */
    public String cookie(String name) {
        return cookies().stream()
                .filter(pair -> pair.startsWith(name + "="))
                .map(pair -> pair.substring(name.length() + 1))
                .findFirst()
                .orElse("");
    }

    /** The host and port that the client asked for. */
    public String authority() {
        return request.authority() == null ? "" : request.authority().toString();
    }

    /** Whether the client's own connection is TLS, to this server or to a proxy before it. */
    public boolean isSecure() {
        return request.isSSL() || header("X-Forwarded-Proto").equalsIgnoreCase("https");
    }

    /** Whether a browser says that a page of another origin made it send this, even one of the same site. */
    public boolean isFromAnotherOrigin() {
        return !List.of("", "same-origin", "none").contains(header("Sec-Fetch-Site"));
    }

    boolean isHttp2() {
        return request.version() == HttpVersion.HTTP_2;
    }

    @CanIgnoreReturnValue
    public Exchange addHeader(String name, String value) {
        response.headers().add(name, value);
        return this;
    }

    public void send(int status, String contentType, byte[] content) {
        if (!isOver()) {
            response.setStatusCode(status)
                    .putHeader("Content-Type", contentType)
                    .end(Buffer.buffer(content));
        }
    }

    public void sendText(int status, String text) {
        send(status, "text/plain; charset=utf-8", text.getBytes(UTF_8));
    }

    public void redirect(String location) {
        addHeader("Location", location).sendText(303, "");
    }

    /** Sends the headers of a reply whose content follows through {@link #write}. */
    public void open(int status, String contentType) {
        if (!isOver()) {
            response.setStatusCode(status)
                    .putHeader("Content-Type", contentType)
                    .setChunked(true);
            response.setWriteQueueMaxSize(STREAM_BUFFER).writeHead();
        }
    }

    /** Whether the reply's headers have been sent. */
    public boolean isOpen() {
        return response.headWritten();
    }

    /**
     * Queues a part of an open reply, and never blocks. The future completes once it is sent or never will be.
     *
     * @param pieces are not copied, so they must not change
     */
    @CanIgnoreReturnValue
    public CompletableFuture<Void> write(byte[]... pieces) {
        CompletableFuture<Void> sent = new CompletableFuture<>();
        if (isOver()) {
            sent.complete(null);
        } else {
            response.write(BufferInternal.buffer(Unpooled.wrappedBuffer(pieces)))
                    .onComplete(unused -> sent.complete(null));
        }
        return sent;
    }

    /** Writes parts of an open reply, asking for each only once the one before is sent, and then runs a task. */
    public void writeAll(Iterator<byte[][]> parts, Runnable last) {
        try {
            if (isOver() || !parts.hasNext()) {
                last.run();
            } else {
                // Through the event loop's queue, or a fast client would make this recurse for the whole reply.
                var unused = write(parts.next()).thenRun(() -> context.runOnContext(nothing -> writeAll(parts, last)));
            }
        } catch (RuntimeException e) {
            abort();
            throw e;
        }
    }

    /** Ends an open reply. */
    public void end(Map<String, String> trailers) {
        if (!isOver()) {
            trailers.forEach(response::putTrailer);
            response.end();
        }
    }

    /** Drops the reply without a proper end, as for a client that has stopped reading. */
    public void abort() {
        if (isHttp2()) {
            response.reset();
        } else {
            request.connection().close();
        }
        ended.complete(null);
    }

    /** Whether the reply has ended or the client has gone. */
    public boolean isOver() {
        return ended.isDone() || response.ended() || response.closed();
    }

    /** Runs a short task once the reply has ended or the client has gone. */
    public void whenOver(Runnable task) {
        var unused = ended.thenRun(task);
    }
}
