package dev.plumb.server.http;

import dev.plumb.api.config.Installation;
import dev.plumb.api.problem.Problem;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads one request's body on the event loop, then hands the exchange to a worker. All bodies in memory share one
 * budget, so that many large requests at once cannot exhaust the heap.
 */
final class Intake {
    private static final Logger LOG = LoggerFactory.getLogger(Intake.class);
    private static final long SHARED_BYTES = 32 << 20;
    // Sign-ins and syncs are this small, and go through however many uploads have stalled.
    private static final long ALWAYS_ADMITTED = 64 << 10;
    private static final Problem BUSY = new Problem(Reason.UNAVAILABLE, "the server is busy", "Try again shortly.");

    private final Exchange exchange;
    private final Mount mount;
    private final Executor workers;
    private final AtomicLong held;
    private final AtomicLong mine = new AtomicLong();
    private final List<byte[]> parts = new ArrayList<>();
    private boolean refused;

    Intake(Exchange exchange, Mount mount, Executor workers, AtomicLong held) {
        this.exchange = exchange;
        this.mount = mount;
        this.workers = workers;
        this.held = held;
    }

    void read(HttpServerRequest request, Installation installation) {
        exchange.whenOver(this::release);
        request.exceptionHandler(failure -> release());
        request.handler(part -> take(part, installation));
        request.endHandler(unused -> dispatch());
    }

    private void take(Buffer part, Installation installation) {
        if (refused || exchange.isOver()) {
            return;
        }
        long size = mine.addAndGet(part.length());
        long total = held.addAndGet(part.length());
        try {
            if (size > ALWAYS_ADMITTED) {
                admit(size, total, mount.bodyLimit(installation));
            }
            parts.add(part.getBytes());
        } catch (ProblemException e) {
            // The rest is read and dropped, so that a client that is still sending gets to see the reply.
            refused = true;
            parts.clear();
            release();
            mount.refuse(exchange, e.problem());
        }
    }

    private void admit(long size, long total, BodyLimit limit) {
        String announced = exchange.header("Content-Length");
        if (size > limit.bytes() || (announced.matches("\\d{1,18}") && Long.parseLong(announced) > limit.bytes())) {
            throw new ProblemException(limit.exceeded());
        }
        if (total > Math.max(SHARED_BYTES, limit.bytes())) {
            throw new ProblemException(BUSY);
        }
    }

    private void dispatch() {
        if (refused || exchange.isOver()) {
            return;
        }
        ByteBuffer whole =
                ByteBuffer.allocate(parts.stream().mapToInt(part -> part.length).sum());
        parts.forEach(whole::put);
        parts.clear();
        exchange.setBody(whole.array());
        try {
            workers.execute(this::answer);
        } catch (RejectedExecutionException e) {
            mount.refuse(exchange, BUSY);
        }
    }

    private void answer() {
        try {
            mount.handle(exchange);
        } catch (RuntimeException | StackOverflowError e) {
            Problem problem = Problem.of(e);
            if (problem.reason() == Reason.INTERNAL) {
                LOG.error("A {} request failed", exchange.method(), e);
            }
            if (exchange.isOpen()) {
                exchange.abort();
            } else {
                mount.refuse(exchange, problem);
            }
        } finally {
            exchange.setBody(new byte[0]);
            release();
        }
    }

    private void release() {
        held.addAndGet(-mine.getAndSet(0));
    }
}
