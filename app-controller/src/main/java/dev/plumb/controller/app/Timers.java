package dev.plumb.controller.app;

import dev.plumb.controller.queue.Outcome;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Collects the times at which a pass wants to be repeated, and answers with the first. */
final class Timers {
    private final Instant now;
    private @Nullable Instant first;
    private String why = "";

    Timers(Instant now) {
        this.now = now;
    }

    void at(Instant time, String reason) {
        if (first == null || time.isBefore(first)) {
            first = time;
            why = reason;
        }
    }

    void after(Duration delay, String reason) {
        at(now.plus(delay), reason);
    }

    Outcome outcome() {
        return first == null ? Outcome.SETTLED : new Outcome.CheckAgain(Duration.between(Instant.now(), first), why);
    }
}
