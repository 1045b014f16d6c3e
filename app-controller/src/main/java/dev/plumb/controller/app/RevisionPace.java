package dev.plumb.controller.app;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/**
 * When the Applications that a commit did not touch record its revision. They take turns, and all have had theirs within
 * one poll interval.
 *
 * @param applications how many there are in all
 */
record RevisionPace(int applications, Duration pollInterval) {
    private static final Duration SHORTEST_DELAY = Duration.ofSeconds(1);
    private static final Duration WIDEST_SPACING = Duration.ofMillis(250);

    /** @param last the latest time that has been given out, or the end of a pause */
    Instant next(Instant now, Instant last) {
        // Hand-overs in quick succession make an Application ask more than once.
        Instant inTurn = Collections.min(List.of(last.plus(spacing()), now.plus(pollInterval)));
        return Collections.max(List.of(now.plus(SHORTEST_DELAY), inTurn));
    }

    /**
     * After a push or a start, a round of so many writes waits for a quarter of its own length. Until then the API server is left to
     * the syncs that it has brought, and the pushes that follow it closely are covered by the same writes.
     */
    Duration pauseBefore(int writes) {
        return spacing().multipliedBy(writes).dividedBy(4);
    }

    private Duration spacing() {
        Duration longestRound = pollInterval.multipliedBy(3).dividedBy(4);
        return Collections.min(List.of(WIDEST_SPACING, longestRound.dividedBy(Math.max(1, applications))));
    }
}
