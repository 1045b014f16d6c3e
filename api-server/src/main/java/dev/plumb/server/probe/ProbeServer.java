package dev.plumb.server.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves {@code /healthz}, {@code /readyz} and {@code /metrics} on one thread. */
public final class ProbeServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ProbeServer.class);

    private final HttpServer server;
    private final BooleanSupplier ready;
    private final Supplier<String> metrics;
    // Apart from the accepting thread, so that one stalled client cannot fail the probes.
    private final ExecutorService workers = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "probe");
        thread.setDaemon(true);
        return thread;
    });

    private ProbeServer(HttpServer server, BooleanSupplier ready, Supplier<String> metrics) {
        this.server = server;
        this.ready = ready;
        this.metrics = metrics;
    }

    /**
     * @param port 0 picks a free one
     * @param metrics gives the Prometheus text format
     */
    public static ProbeServer start(String address, int port, BooleanSupplier ready, Supplier<String> metrics) {
        try {
            var probes = new ProbeServer(HttpServer.create(new InetSocketAddress(address, port), 0), ready, metrics);
            probes.server.createContext("/", probes::answer);
            probes.server.setExecutor(probes.workers);
            probes.server.start();
            return probes;
        } catch (IOException | IllegalArgumentException e) {
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    "cannot serve metrics on " + address + ":" + port + ": " + e.getMessage(),
                    "Choose another --metrics-port or --address.",
                    e);
        }
    }

    public int port() {
        return server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
        workers.shutdownNow();
    }

    private void answer(HttpExchange exchange) throws IOException {
        try {
            switch (exchange.getRequestURI().getPath()) {
                case "/healthz" -> reply(exchange, 200, "ok\n");
                case "/readyz" -> {
                    boolean isReady = ready.getAsBoolean();
                    reply(exchange, isReady ? 200 : 503, isReady ? "ok\n" : "not ready\n");
                }
                case "/metrics" -> reply(exchange, 200, metrics.get());
                default -> reply(exchange, 404, "This port serves /healthz, /readyz and /metrics.\n");
            }
        } catch (RuntimeException e) {
            LOG.warn("Could not answer {}", exchange.getRequestURI().getRawPath(), e);
            reply(exchange, 500, "failed; see the log\n");
        } finally {
            exchange.close();
        }
    }

    private static void reply(HttpExchange exchange, int status, String text) throws IOException {
        byte[] body = exchange.getRequestMethod().equals("HEAD") ? new byte[0] : text.getBytes(UTF_8);
        exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
        exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
        exchange.getResponseBody().write(body);
    }
}
