package dev.plumb.cli.backend;

import java.time.Duration;

/** When a wait gives up. */
public record Deadline(long nanoTime) {
    private static final Duration LONGEST = Duration.ofDays(36_500);

    /** Zero means never. */
    public static Deadline in(Duration limit) {
        return new Deadline(
                System.nanoTime() + (limit.isZero() || limit.compareTo(LONGEST) > 0 ? LONGEST : limit).toNanos());
    }

    /** This deadline, or one after the limit if that comes first. */
    public Deadline atMost(Duration limit) {
        return nanosLeft() < limit.toNanos() ? this : in(limit);
    }

    public long nanosLeft() {
        return Math.max(0, nanoTime - System.nanoTime());
    }
}
