package dev.plumb.cli.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import okhttp3.HttpUrl;

/** The page on loopback to which a sign-on provider sends the browser back. */
final class Callback implements AutoCloseable {
    private static final String PATH = "/auth/callback";
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private final CompletableFuture<HttpUrl> answer = new CompletableFuture<>();
    private final String state;
    private final HttpServer server;

    Callback(int port, String state) {
        this.state = state;
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
        } catch (IOException | IllegalArgumentException e) {
            throw new ProblemException(
                    Reason.FAILED_PRECONDITION, "cannot listen on port " + port, "Choose another with --sso-port.", e);
        }
        server.createContext(PATH, this::handle);
        server.start();
    }

    String url() {
        return "http://localhost:" + server.getAddress().getPort() + PATH;
    }

    String awaitCode() {
        HttpUrl url = answer.completeOnTimeout(
                        Http.url(url() + "?error=timeout"), PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .join();
        String code = url.queryParameter("code");
        if (code == null) {
            String why =
                    url.queryParameter("error") + " " + requireNonNullElse(url.queryParameter("error_description"), "");
            throw new ProblemException(Reason.UNAUTHENTICATED, "sign-on failed: " + why.strip(), "Try again.");
        }
        return code;
    }

    // Any page may make the browser call this port. Only the provider's redirect knows the state.
    private void handle(HttpExchange exchange) throws IOException {
        HttpUrl url = Http.url(url() + "?" + exchange.getRequestURI().getRawQuery());
        boolean ours = state.equals(url.queryParameter("state"));
        byte[] page = (ours
                        ? "You may close this page, and go back to the terminal.\n"
                        : "This is not the sign-on that plumb began.\n")
                .getBytes(UTF_8);
        try (exchange) {
            exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
            exchange.sendResponseHeaders(ours ? 200 : 400, page.length);
            exchange.getResponseBody().write(page);
        }
        if (ours) {
            answer.complete(url);
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
