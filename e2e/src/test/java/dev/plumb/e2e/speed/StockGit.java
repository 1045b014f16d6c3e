package dev.plumb.e2e.speed;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.plumb.sandbox.git.GitRepo;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.zip.GZIPInputStream;

/** Serves one repository through {@code git upload-pack}, as hosts do. With JGit, a small push costs by the repository's size. */
final class StockGit implements AutoCloseable {
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server;
    private final Path directory;
    private final String path;

    StockGit(GitRepo repo) {
        directory = repo.directory();
        path = URI.create(repo.url()).getPath();
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 256);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.setExecutor(threads);
        server.createContext("/", this::serve);
        server.start();
    }

    String url() {
        return "http://" + server.getAddress().getAddress().getHostAddress() + ":"
                + server.getAddress().getPort() + path;
    }

    private void serve(HttpExchange exchange) throws IOException {
        boolean listing = exchange.getRequestMethod().equals("GET");
        String protocol = Objects.toString(exchange.getRequestHeaders().getFirst("Git-Protocol"), "");
        var command = new ProcessBuilder(
                "git",
                "upload-pack",
                "--stateless-rpc",
                listing ? "--advertise-refs" : "--no-strict",
                directory.toString());
        command.environment().put("GIT_PROTOCOL", protocol);
        try (exchange) {
            Process git = command.redirectError(ProcessBuilder.Redirect.INHERIT).start();
            try (OutputStream input = git.getOutputStream();
                    InputStream body =
                            "gzip".equals(exchange.getRequestHeaders().getFirst("Content-Encoding"))
                                    ? new GZIPInputStream(exchange.getRequestBody())
                                    : exchange.getRequestBody()) {
                body.transferTo(input);
            }
            exchange.getResponseHeaders()
                    .set("Content-Type", "application/x-git-upload-pack-" + (listing ? "advertisement" : "result"));
            exchange.sendResponseHeaders(200, 0);
            if (listing && !protocol.contains("version=2")) {
                exchange.getResponseBody().write("001e# service=git-upload-pack\n0000".getBytes(UTF_8));
            }
            try (InputStream output = git.getInputStream()) {
                output.transferTo(exchange.getResponseBody());
            }
        }
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
