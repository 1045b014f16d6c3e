package dev.plumb.controller.app;

import dev.plumb.api.config.Installation;
import dev.plumb.api.model.Application;
import dev.plumb.api.source.Freshness;
import dev.plumb.controller.observe.Freshening;
import dev.plumb.controller.queue.Outcome;
import dev.plumb.controller.queue.WorkQueue;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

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
        var known = MissedCommits.Recorded.of(app, installation);
        recorded = Optional.of(known);
        var unused = missedCommits.mayHaveTouched(known, freshening.freshness()).thenAccept(touched -> {
            if (touched) {
                endAndWake();
            }
        });
        return putOff.get();
    }

    /** What a push has brought, found with no pass. Its revision is no news, since the first comparison will record it. */
    Optional<CompletableFuture<SettledRender.News>> newsOf(Freshness freshness, Installation present) {
        return recorded.filter(known -> lasts() && known.installation().equals(present))
                .map(known -> missedCommits
                        .mayHaveTouched(known, freshness)
                        .thenApply(touched -> touched ? SettledRender.News.CONTENT : SettledRender.News.NONE));
    }

    void end() {
        over = true;
        recorded = Optional.empty();
    }

    private void endAndWake() {
        end();
        wake.run();
    }
}
