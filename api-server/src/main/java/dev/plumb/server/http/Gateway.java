package dev.plumb.server.http;

import dev.plumb.api.config.Installation;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.ServerSSLOptions;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Listens for HTTP/1.1 and HTTP/2 on one event loop, and gives each request to the mount that it belongs to. */
public final class Gateway implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Gateway.class);
    // An ID token that lists hundreds of groups still fits.
    private static final int HEADER_BYTES = 96 * 1024;
    // Streams send a keep-alive well within this, or are resumed by their clients.
    private static final int IDLE_MINUTES = 30;

    /**
     * @param root the prefix of every path, or ""
     * @param tls null for plain text
     */
    public record Endpoint(
            String address, int port, String root, @Nullable KeyMaterial tls) {}

    private final Vertx vertx;
    private final HttpServer server;
    private final ExecutorService workers = Threads.pool("api", 256);
    private final AtomicLong bodyBytes = new AtomicLong();

    /** Returns once the port is open. The router runs on the event loop, so it must not block. */
    public Gateway(Endpoint endpoint, Supplier<Installation> installation, Function<Exchange, Mount> router) {
        keepNettySmall();
        vertx = Vertx.vertx(new VertxOptions()
                .setEventLoopPoolSize(1)
                .setWorkerPoolSize(1)
                .setInternalBlockingPoolSize(1)
                .setUseDaemonThread(true)
                .setMaxEventLoopExecuteTime(TimeUnit.SECONDS.toNanos(20))
                .setBlockedThreadCheckInterval(20_000)
                .setFileSystemOptions(new FileSystemOptions()
                        .setClassPathResolvingEnabled(false)
                        .setFileCachingEnabled(false)));
        server = vertx.createHttpServer(options(endpoint.tls()))
                .exceptionHandler(failure -> LOG.debug("A connection failed: {}", failure.toString()))
                .requestHandler(request -> accept(request, endpoint.root(), installation.get(), router));
        try {
            await(server.listen(endpoint.port(), endpoint.address()));
        } catch (CompletionException | IllegalArgumentException e) {
            close();
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    "cannot serve on " + endpoint.address() + ":" + endpoint.port() + ": "
                            + Objects.requireNonNullElse(e.getCause(), e).getMessage(),
                    "Choose another --port or --address"
                            + (endpoint.tls() == null ? "." : ", or mend tls.crt and tls.key."),
                    e);
        }
    }

    public int port() {
        return server.actualPort();
    }

    /** Presents another certificate to new connections. One that cannot be read leaves the present one in place. */
    public void present(KeyMaterial tls) {
        ServerSSLOptions options = options(tls).getSslOptions();
        server.updateSSLOptions(options)
                .onFailure(failure -> LOG.warn(
                        "The new TLS certificate is unusable, so the old one stays: {}", failure.getMessage()));
    }

    @Override
    public void close() {
        workers.shutdownNow();
        await(vertx.close());
    }

    private void accept(
            HttpServerRequest request, String root, Installation installation, Function<Exchange, Mount> router) {
        Exchange exchange = new Exchange(request, root);
        Mount mount = router.apply(exchange);
        if (mount instanceof Dialogue dialogue) {
            Dialogue.Listener listener = dialogue.open(exchange);
            request.handler(part -> {
                if (!exchange.isOver()) {
                    listener.heard(part.getBytes());
                }
            });
            request.exceptionHandler(failure -> exchange.abort()).endHandler(unused -> listener.finished());
        } else {
            new Intake(exchange, mount, workers, bodyBytes).read(request, installation);
        }
    }

    private static HttpServerOptions options(@Nullable KeyMaterial tls) {
        HttpServerOptions options = new HttpServerOptions()
                .setHandle100ContinueAutomatically(true)
                .setMaxHeaderSize(HEADER_BYTES)
                .setMaxInitialLineLength(16 * 1024)
                .setMaxChunkSize(64 * 1024)
                .setIdleTimeout(IDLE_MINUTES)
                .setIdleTimeoutUnit(TimeUnit.MINUTES)
                .setTcpKeepAlive(true)
                .setPerFrameWebSocketCompressionSupported(false)
                .setPerMessageWebSocketCompressionSupported(false);
        options.getInitialSettings().setMaxHeaderListSize(HEADER_BYTES);
        if (tls != null) {
            options.setSsl(true)
                    .setUseAlpn(true)
                    .setAlpnVersions(List.of(HttpVersion.HTTP_1_1, HttpVersion.HTTP_2))
                    .setKeyCertOptions(new PemKeyCertOptions()
                            .setCertValue(Buffer.buffer(tls.certificate()))
                            .setKeyValue(Buffer.buffer(tls.key())));
        }
        return options;
    }

    // Netty's defaults suit a proxy: megabytes of pooled buffers per core. Without a machine id, which only names
    // channels, it searches the network interfaces and warns where there is none. An operator's own settings win.
    private static void keepNettySmall() {
        Map.of(
                        "io.netty.allocator.numHeapArenas",
                        "1",
                        "io.netty.allocator.numDirectArenas",
                        "1",
                        "io.netty.allocator.maxOrder",
                        "5",
                        "io.netty.leakDetection.level",
                        "disabled",
                        "io.netty.jfr.enabled",
                        "false",
                        "io.netty.machineId",
                        "02:00:00:00:00:01",
                        "vertx.disableDnsResolver",
                        "true",
                        "vertx.disableWebsockets",
                        "true")
                .forEach(System.getProperties()::putIfAbsent);
    }

    private static void await(Future<?> future) {
        future.toCompletionStage().toCompletableFuture().join();
    }
}
