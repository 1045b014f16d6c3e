package dev.plumb.sandbox.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.util.Base64;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** What stands between a request and a repository: a counter, a delay, an outage and a password. */
final class Gate {
    private final AtomicInteger requests = new AtomicInteger();
    private volatile CountDownLatch open = new CountDownLatch(0);
    private volatile boolean down;
    private volatile @Nullable String authorization;

    int requests() {
        return requests.get();
    }

    void goDown() {
        down = true;
    }

    synchronized void hang() {
        if (open.getCount() == 0) {
            open = new CountDownLatch(1);
        }
    }

    synchronized void recover() {
        down = false;
        open.countDown();
    }

    void require(String user, String password) {
        authorization = "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
    }

    /** Returns true, or answers the request with its refusal. */
    boolean admits(HttpExchange exchange) throws IOException {
        requests.incrementAndGet();
        if (!awaitOpen() || down) {
            exchange.sendResponseHeaders(503, -1);
            return false;
        }
        String expected = authorization;
        if (expected != null && !expected.equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
            exchange.getResponseHeaders().set("WWW-Authenticate", "Basic realm=\"git\"");
            exchange.sendResponseHeaders(401, -1);
            return false;
        }
        return true;
    }

    private boolean awaitOpen() {
        try {
            open.await();
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
