package dev.plumb.controller.app;

import dev.plumb.api.config.Installation;
import dev.plumb.api.model.Application;
import dev.plumb.controller.observe.Freshening;
import dev.plumb.controller.queue.Outcome;
import dev.plumb.controller.queue.WorkQueue;
import java.time.Instant;
import java.util.Optional;

/**
 * Watches over an Application whose {@link FirstComparison} is put off, and ends the wait when its cluster or Git has changed.
 * {@link #glance} is for one pass at a time, and the others are for any thread.
 */
final class Rest {
    private final FirstComparison firstComparison;
    private final MissedCommits missedCommits;
    private final Freshening freshening;
    private final Runnable wake;
    private volatile Optional<MissedCommits.Recorded> recorded = Optional.empty();
    private volatile boolean over;

    Rest(FirstComparison firstComparison, MissedCommits missedCommits, Freshening freshening, Runnable wake) {
        this.firstComparison = firstComparison;
        this.missedCommits = missedCommits;
        this.freshening = freshening;
        this.wake = wake;
    }

    /** Whether the next pass may be a glance. */
    boolean lasts() {
        return !over && freshening.priority() != WorkQueue.Priority.URGENT;
    }

    /** Puts the first comparison off for as long as nothing has changed, and otherwise asks for a pass. */
    Outcome glance(Application app, Installation installation, Instant now) {
        Optional<Outcome> putOff = lasts() ? firstComparison.putOff(app, now) : Optional.empty();
        if (putOff.isEmpty()) {
            endAndWake();
            return Outcome.SETTLED;
        }
        recorded = Optional.of(MissedCommits.Recorded.of(app, installation));
        recorded.ifPresent(this::askGit);
        return putOff.get();
    }

    /** Finds out with no pass whether a push ends the rest. False where only a pass can tell. The push's freshness must have been requested. */
    boolean hearOfPush(Installation present) {
        Optional<MissedCommits.Recorded> current =
                recorded.filter(known -> lasts() && known.installation().equals(present));
        current.ifPresent(this::askGit);
        return current.isPresent();
    }

    void end() {
        over = true;
        recorded = Optional.empty();
    }

    private void askGit(MissedCommits.Recorded known) {
        var unused = missedCommits.mayHaveTouched(known, freshening.freshness()).thenAccept(touched -> {
            if (touched) {
                endAndWake();
            }
        });
    }

    private void endAndWake() {
        end();
        wake.run();
    }
}
