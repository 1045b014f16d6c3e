package dev.plumb.controller.plan;

import static java.util.Objects.requireNonNullElse;

import dev.plumb.api.config.Durations;
import dev.plumb.api.config.Settings;
import dev.plumb.api.model.Retry;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.time.Duration;

/** How long a failed operation and a repeated self-heal wait. */
final class Backoffs {
    private Backoffs() {}

    static boolean allowsAnother(Retry retry, long retriesSoFar) {
        return retry.limit() < 0 || retriesSoFar < retry.limit();
    }

    /** Before retry n, counted from 1. */
    static Duration beforeRetry(Retry retry, long n) {
        Retry.Backoff backoff = retry.backoff();
        return grown(
                duration("duration", backoff.duration(), Duration.ofSeconds(5)),
                requireNonNullElse(backoff.factor(), 2L),
                n,
                duration("maxDuration", backoff.maxDuration(), Duration.ofMinutes(3)));
    }

    /** After the last operation, given how many self-heals came before without another kind of sync. */
    static Duration beforeSelfHeal(Settings parameters, long healsSoFar) {
        String prefix = "controller.self.heal.backoff.";
        return healsSoFar == 0
                ? Duration.ZERO
                : grown(
                        parameters.duration(prefix + "timeout.seconds", Duration.ofSeconds(2)),
                        parameters.number(prefix + "factor", 3),
                        healsSoFar - 1,
                        parameters.duration(prefix + "cap.seconds", Duration.ofMinutes(5)));
    }

    private static Duration grown(Duration base, long factor, long times, Duration cap) {
        return Duration.ofMillis((long) Math.min(
                base.toMillis() * Math.pow((double) Math.max(factor, 1), (double) times), (double) cap.toMillis()));
    }

    private static Duration duration(String field, String text, Duration fallback) {
        return text.isEmpty()
                ? fallback
                : Durations.parseOrSeconds(text)
                        .orElseThrow(() -> new ProblemException(
                                Reason.INVALID_INPUT,
                                "retry.backoff." + field + " \"" + text + "\" is not a duration",
                                "Write it like 5s or 3m."));
    }
}
