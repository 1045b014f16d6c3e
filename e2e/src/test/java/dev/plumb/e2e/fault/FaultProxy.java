package dev.plumb.e2e.fault;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.plumb.api.json.Json;
import dev.plumb.controller.queue.Daemons;
import dev.plumb.e2e.Doc;
import dev.plumb.e2e.LabCluster;
import dev.plumb.sandbox.process.Ports;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import tools.jackson.databind.JsonNode;

/** Stands between Plumb and a real API server, on loopback. It spoils the requests that it is told to. */
final class FaultProxy implements AutoCloseable {
    private static final String EXPIRED = """
            {"type":"ERROR","object":{"kind":"Status","apiVersion":"v1","status":"Failure",\
            "message":"too old resource version","reason":"Expired","code":410}}
            """;

    /** What becomes of a request. Both steps may block. */
    interface Handling {
        Handling FAITHFUL = new Handling() {};
        Handling MISROUTED = new Handling() {
            @Override
            public boolean before(HttpExchange exchange) throws IOException {
                exchange.sendResponseHeaders(404, -1);
                return false;
            }
        };

        /** Returns false where the request is to go no further. */
        default boolean before(HttpExchange exchange) throws IOException {
            return true;
        }

        /** Once the API server has answered. Returns false where the answer is to be lost. */
        default boolean after(HttpExchange exchange) throws IOException {
            return true;
        }
    }

    /** Sees each write that the API server has carried out, before Plumb hears of it. */
    interface Witness {
        void wrote(String method, String path, int status, JsonNode reply);
    }

    private record Trap(Set<String> methods, Handling handling, CountDownLatch left) {}

    private record Dam(String text, CountDownLatch open) {
        void pass(String event) throws InterruptedIOException {
            try {
                if (event.contains(text)) {
                    open.await();
                }
            } catch (InterruptedException e) {
                throw new InterruptedIOException("the proxy is closing");
            }
        }
    }

    private final String upstream;
    private final HttpClient client;
    private final Witness witness;
    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool(Daemons.named("fault-proxy"));
    private final Set<InputStream> watches = ConcurrentHashMap.newKeySet();
    private final AtomicLong lagNanos = new AtomicLong();
    private final Doc kubeconfig;
    private volatile Dam dam = new Dam("", new CountDownLatch(0));
    private volatile Trap trap = new Trap(Set.of(), Handling.FAITHFUL, new CountDownLatch(0));

    FaultProxy(LabCluster cluster, Witness witness) throws IOException, GeneralSecurityException {
        this.witness = witness;
        upstream = cluster.plane().server();
        kubeconfig = Doc.readAll(cluster.kubeconfig()).get(0);
        client = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .proxy(HttpClient.Builder.NO_PROXY)
                .sslContext(cluster.plane().trust())
                .build();
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 256);
        server.setExecutor(threads);
        server.createContext("/", this::serve);
        server.start();
    }

    /** The cluster's kubeconfig, led through this proxy. */
    Doc kubeconfig() {
        return kubeconfig.set(
                "clusters.0.cluster",
                Map.of(
                        "server",
                        "http://" + Ports.LOOPBACK + ":" + server.getAddress().getPort()));
    }

    /** Gives the next requests of some methods another handling. The result says whether all of them have come. */
    BooleanSupplier spoil(int count, Set<String> methods, Handling handling) {
        var left = new CountDownLatch(count);
        trap = new Trap(methods, handling, left);
        return () -> left.getCount() == 0;
    }

    /** Delays the next event of any watch, and those behind it. The result says whether there has been one. */
    BooleanSupplier holdBackNextEvent(Duration time) {
        lagNanos.set(time.toNanos());
        return () -> lagNanos.get() == 0;
    }

    /** Holds each event that has a text in it, and those behind it, until the latch opens. */
    void holdBackEvents(String text, CountDownLatch until) {
        dam = new Dam(text, until);
    }

    /** Ends every watch as the API server does with one that has fallen behind. Returns how many there were. */
    int expireWatches() throws IOException {
        int count = 0;
        for (InputStream watch : List.copyOf(watches)) {
            if (watches.remove(watch)) {
                watch.close();
                count++;
            }
        }
        return count;
    }

    static void refuse(HttpExchange exchange, int code, String reason, String message) throws IOException {
        byte[] status = Json.bytes(Json.object()
                .put("kind", "Status")
                .put("apiVersion", "v1")
                .put("status", "Failure")
                .put("code", code)
                .put("reason", reason)
                .put("message", message));
        exchange.sendResponseHeaders(code, status.length);
        exchange.getResponseBody().write(status);
    }

    private synchronized Handling handlingOf(String method) {
        Trap set = trap;
        if (set.left().getCount() == 0 || !set.methods().contains(method)) {
            return Handling.FAITHFUL;
        }
        set.left().countDown();
        return set.handling();
    }

    // An exception makes the server drop the connection, which is what Plumb would see without the proxy.
    private void serve(HttpExchange exchange) throws IOException {
        byte[] body = exchange.getRequestBody().readAllBytes();
        Handling handling = handlingOf(exchange.getRequestMethod());
        if (handling.before(exchange)) {
            HttpResponse<InputStream> response = forward(exchange, body);
            response.headers().firstValue("Audit-Id").ifPresent(id -> exchange.getResponseHeaders()
                    .set("Audit-Id", id));
            try (InputStream reply = response.body()) {
                if (response.statusCode() == 200 && asks(exchange, "watch=true")) {
                    stream(reply, exchange);
                } else {
                    answer(response.statusCode(), reply.readAllBytes(), exchange, handling);
                }
            }
        }
        exchange.close();
    }

    private HttpResponse<InputStream> forward(HttpExchange exchange, byte[] body) throws IOException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(upstream + exchange.getRequestURI()))
                .method(exchange.getRequestMethod(), HttpRequest.BodyPublishers.ofByteArray(body))
                .header("Authorization", "Bearer " + kubeconfig.text("users.0.user.token"));
        for (String name : List.of("Accept", "Content-Type")) {
            Optional.ofNullable(exchange.getRequestHeaders().getFirst(name))
                    .ifPresent(value -> request.header(name, value));
        }
        try {
            return client.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
        } catch (InterruptedException e) {
            throw new IOException("the proxy is closing", e);
        }
    }

    private void answer(int status, byte[] reply, HttpExchange exchange, Handling handling) throws IOException {
        String method = exchange.getRequestMethod();
        if (status < 300 && !method.equals("GET") && !asks(exchange, "dryRun=All")) {
            witness.wrote(method, exchange.getRequestURI().getPath(), status, Json.parseObject(reply));
        }
        if (handling.after(exchange)) {
            exchange.sendResponseHeaders(status, reply.length == 0 ? -1 : reply.length);
            exchange.getResponseBody().write(reply);
        }
    }

    private void stream(InputStream watch, HttpExchange exchange) throws IOException {
        exchange.sendResponseHeaders(200, 0);
        OutputStream out = exchange.getResponseBody();
        out.flush();
        watches.add(watch);
        try {
            var events = new BufferedReader(new InputStreamReader(watch, UTF_8));
            for (String event = events.readLine();
                    event != null && watches.contains(watch);
                    event = events.readLine()) {
                LockSupport.parkNanos(lagNanos.getAndSet(0));
                dam.pass(event);
                out.write((event + "\n").getBytes(UTF_8));
                out.flush();
            }
        } catch (IOException e) {
            if (watches.remove(watch)) {
                throw e;
            }
        }
        if (!watches.remove(watch)) {
            out.write(EXPIRED.getBytes(UTF_8));
        }
    }

    private static boolean asks(HttpExchange exchange, String parameter) {
        return requireNonNullElse(exchange.getRequestURI().getQuery(), "").contains(parameter);
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
