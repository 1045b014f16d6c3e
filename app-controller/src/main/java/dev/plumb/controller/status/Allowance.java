package dev.plumb.controller.status;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/** Says yes to a burst, and after that only at a steady rate. */
public final class Allowance implements BooleanSupplier {
    private final long spacing;
    private final long credit;
    private final LongSupplier nanos;

    // Each yes moves this on by one spacing. It never lags the clock by more than the credit.
    @GuardedBy("this")
    private long spentUntil;

    public Allowance(int burst, Duration spacing, LongSupplier nanos) {
        this.spacing = spacing.toNanos();
        this.nanos = nanos;
        credit = burst * this.spacing;
        spentUntil = nanos.getAsLong() - credit;
    }

    @Override
    public synchronized boolean getAsBoolean() {
        long now = nanos.getAsLong();
        long left = Math.min(credit, now - spentUntil);
        if (left < spacing) {
            return false;
        }
        spentUntil = now - left + spacing;
        return true;
    }
}
