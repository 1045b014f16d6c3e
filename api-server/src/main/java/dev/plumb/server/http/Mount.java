package dev.plumb.server.http;

import dev.plumb.api.config.Installation;
import dev.plumb.api.problem.Problem;

/** Answers some of the port's requests. */
public interface Mount {
    /** Called on a worker thread with the whole body read, so it may block. It must send a reply or open a stream. */
    void handle(Exchange exchange);

    /** Tells of a failure in this mount's own format: what {@link #handle} threw, or why it was never called. */
    default void refuse(Exchange exchange, Problem problem) {
        exchange.sendText(Statuses.http(problem.reason()), problem.text() + "\n");
    }

    /** The most that a request's body may hold. */
    default BodyLimit bodyLimit(Installation installation) {
        return BodyLimit.of(installation, "plumb.api.maxRequestSizeMB", 10);
    }
}
