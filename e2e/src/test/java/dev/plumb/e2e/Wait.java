package dev.plumb.e2e;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ConditionTimeoutException;

/** Waits on conditions. {@code -Dwait=SECONDS} changes the limit. */
public final class Wait {
    public static final Duration LIMIT = Duration.ofSeconds(Long.getLong("wait", 90));

    private Wait() {}

    /** Awaitility, set up for tests that run side by side. */
    public static ConditionFactory await() {
        return Awaitility.await()
                .atMost(LIMIT)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(100))
                .pollInSameThread()
                .dontCatchUncaughtExceptions();
    }

    public static void until(String what, BooleanSupplier condition) {
        until(what, condition::getAsBoolean, met -> met);
    }

    /** Returns the first value that passes. A failure shows the last one. */
    @CanIgnoreReturnValue
    public static <T> T until(String what, Supplier<T> probe, Predicate<T> passes) {
        var last = new AtomicReference<T>();
        try {
            await().until(() -> {
                last.set(probe.get());
                return passes.test(last.get());
            });
            return last.get();
        } catch (ConditionTimeoutException e) {
            throw new AssertionError("waited " + LIMIT.toSeconds() + " s for " + what + "; last saw " + last.get());
        }
    }

    /** Checks that something does not happen, where no later event could prove it. */
    public static void stays(Duration period, Runnable assertion) {
        Instant end = Instant.now().plus(period);
        await().atMost(LIMIT.plus(period)).until(() -> {
            assertion.run();
            return Instant.now().isAfter(end);
        });
    }
}
