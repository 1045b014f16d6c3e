package dev.plumb.controller.delivery;

import dev.plumb.api.problem.Reason;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The letters for one receiver, and the decision of which to send when. It reads no clock and is not thread-safe.
 *
 * <p>A receiver's fault pauses the lane and keeps its order. A letter that is refused steps aside, and so does one that
 * keeps meeting faults, so that no letter blocks the others for ever.
 */
final class Lane {
    // A second more than the receiver's minute, since its clock is not ours.
    private static final Duration RATE_WINDOW = Duration.ofSeconds(61);
    private static final Duration LONGEST_REFUSAL_WAIT = Duration.ofMinutes(10);
    private static final int FAULTS_BEFORE_STEPPING_ASIDE = 5;

    private record Attempts(int failures, Instant notBefore) {
        static final Attempts NONE = new Attempts(0, Instant.EPOCH);
    }

    private final Map<Letter, Attempts> letters = new LinkedHashMap<>();
    private final Deque<Instant> recentSends = new ArrayDeque<>();
    private final int perMinute;
    private Instant pausedUntil = Instant.EPOCH;
    private Instant throttledUntil = Instant.EPOCH;

    Lane(int perMinute) {
        this.perMinute = perMinute;
    }

    void add(Letter letter) {
        letters.put(letter, Attempts.NONE);
    }

    void remove(Letter letter) {
        letters.remove(letter);
    }

    /** Forgets every wait but those that the receiver asked for. */
    void hurry() {
        pausedUntil = Instant.EPOCH;
        letters.replaceAll((letter, attempts) -> Attempts.NONE);
    }

    /** Whether it holds nothing worth remembering. */
    boolean isIdle(Instant now) {
        forgetOldSends(now);
        return letters.isEmpty() && recentSends.isEmpty() && !throttledUntil.isAfter(now);
    }

    /** When a letter may leave next, which may be in the past; empty if there is none. */
    Optional<Instant> nextAttempt() {
        Instant slot = recentSends.size() < perMinute
                ? Instant.EPOCH
                : recentSends.getFirst().plus(RATE_WINDOW);
        return letters.values().stream()
                .map(Attempts::notBefore)
                .min(Comparator.naturalOrder())
                .map(first -> Collections.max(List.of(first, slot, pausedUntil, throttledUntil)));
    }

    /** What to send now as one message: one letter, or as many as fit where the rate limit would hold some back. */
    List<Letter> due(Instant now) {
        forgetOldSends(now);
        if (nextAttempt().filter(time -> !time.isAfter(now)).isEmpty()) {
            return List.of();
        }
        List<Letter> due = letters.keySet().stream()
                .filter(letter -> !attempts(letter).notBefore().isAfter(now))
                .toList();
        // One that was refused goes alone, lest it take others down with it.
        List<Letter> sound = due.stream()
                .filter(letter -> attempts(letter).notBefore().equals(Instant.EPOCH))
                .toList();
        return due.size() > perMinute - recentSends.size() && !sound.isEmpty() ? sound : due.subList(0, 1);
    }

    void sent(Instant now) {
        if (perMinute < Integer.MAX_VALUE) {
            recentSends.addLast(now);
        }
    }

    void failed(Letter letter, Service service, RuntimeException failure, Instant now) {
        int failures = attempts(letter).failures() + 1;
        if (failure instanceof DeliveryFailure fault && fault.reason() == Reason.UNAVAILABLE) {
            pausedUntil = now.plus(service.backoff(failures));
            throttledUntil = now.plus(fault.retryAfter());
            if (failures >= FAULTS_BEFORE_STEPPING_ASIDE) {
                letters.remove(letter);
            }
            letters.put(letter, new Attempts(failures, Instant.EPOCH));
        } else {
            letters.put(
                    letter,
                    new Attempts(
                            failures, now.plus(Outbox.doubled(Duration.ofSeconds(1), failures, LONGEST_REFUSAL_WAIT))));
        }
    }

    private Attempts attempts(Letter letter) {
        return letters.getOrDefault(letter, Attempts.NONE);
    }

    private void forgetOldSends(Instant now) {
        recentSends.removeIf(time -> !time.plus(RATE_WINDOW).isAfter(now));
    }
}
