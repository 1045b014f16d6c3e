package dev.plumb.controller.appset;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.plumb.api.yaml.Yaml;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** A loopback HTTP server with canned JSON replies, which answers anything else with 404. */
final class LocalApi implements AutoCloseable {
    record Request(String target, Map<String, List<String>> headers, String body) {
        String header(String name) {
            return String.join(",", headers.getOrDefault(name, List.of()));
        }
    }

    private record Reply(int status, String body, List<String> headers) {}

    final List<Request> requests = new CopyOnWriteArrayList<>();
    private final Map<String, Reply> replies = new ConcurrentHashMap<>();
    private final Map<String, Reply> once = new ConcurrentHashMap<>();
    private final HttpServer server;

    LocalApi() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext("/", this::answer);
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    /** @param headers names and values in turn */
    void reply(String target, int status, String yaml, String... headers) {
        replies.put(target, new Reply(status, Yaml.read(yaml, "a reply").toString(), List.of(headers)));
    }

    /** Gives the present reply for a target once more, and the next one that is set from then on. */
    void onlyOnce(String target) {
        once.put(target, replies.remove(target));
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            String target = exchange.getRequestURI().toString();
            requests.add(new Request(
                    target,
                    exchange.getRequestHeaders(),
                    new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
            Reply reply = Objects.requireNonNullElse(
                    once.remove(target),
                    replies.getOrDefault(target, new Reply(404, "{\"message\": \"Not Found\"}", List.of())));
            for (int i = 0; i < reply.headers().size(); i += 2) {
                exchange.getResponseHeaders()
                        .add(reply.headers().get(i), reply.headers().get(i + 1));
            }
            exchange.getResponseHeaders().add("Connection", "close");
            exchange.sendResponseHeaders(reply.status(), 0);
            exchange.getResponseBody().write(reply.body().getBytes(UTF_8));
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
