package dev.plumb.controller.queue;

import dev.plumb.api.problem.Problem;
import java.time.Duration;

/** What a pass over one key asks for next. Waiting is not failing. */
public sealed interface Outcome {
    Outcome SETTLED = new Settled();

    /** Nothing to do until something changes. */
    record Settled() implements Outcome {}

    /** Look again after this long, or sooner if something changes. */
    record CheckAgain(Duration after, String why) implements Outcome {}

    /** A fault that may pass: try again with backoff. */
    record Retry(Problem problem) implements Outcome {}
}
