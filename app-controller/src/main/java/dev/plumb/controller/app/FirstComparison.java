package dev.plumb.controller.app;

import dev.plumb.api.model.Application;
import dev.plumb.controller.decide.RestMark;
import dev.plumb.controller.observe.Glance;
import dev.plumb.controller.queue.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * When one Application is first rendered and compared, after a start or a hand-over. One for which nothing has changed since
 * its {@link RestMark} leaves the cores to those for which something has, and waits for its turn to write a revision. Until then
 * its {@link Rest} looks out for drift and pushes, which are served at once.
 *
 * <p>For one pass at a time, but for {@link #hasSeenCluster}.
 */
final class FirstComparison {
    private sealed interface State {}

    private record Undecided() implements State {}

    private record PutOff(Instant until) implements State {}

    private record Made() implements State {}

    private final Function<Application, Glance> glance;
    private final UnaryOperator<Instant> reserveTurn;
    private final Runnable releaseTurn;
    private volatile State state = new Undecided();

    FirstComparison(Function<Application, Glance> glance, UnaryOperator<Instant> reserveTurn, Runnable releaseTurn) {
        this.glance = glance;
        this.reserveTurn = reserveTurn;
        this.releaseTurn = releaseTurn;
    }

    /** How the glance ends, if the comparison can wait as far as the Application and its cluster go. */
    Optional<Outcome> putOff(Application app, Instant now) {
        boolean hasItsTurn = state instanceof PutOff waiting && !waiting.until().isAfter(now);
        Glance found = hasItsTurn || !RestMark.mayHold(app) ? Glance.CHANGED : glance.apply(app);
        if (found == Glance.CHANGED || found == Glance.DRIFTED) {
            return Optional.empty();
        } else if (found == Glance.UNCHANGED && state instanceof Undecided) {
            state = new PutOff(reserveTurn.apply(now));
        }
        return Optional.of(
                state instanceof PutOff waiting
                        ? new Outcome.CheckAgain(Duration.between(now, waiting.until()), "its first comparison is due")
                        : Outcome.SETTLED);
    }

    /** To be told of each pass that got as far as a comparison. */
    void made(Outcome outcome) {
        // Where a new revision still waits for the turn, the outcome says so.
        if (state instanceof PutOff && outcome instanceof Outcome.Settled) {
            releaseTurn.run();
        }
        state = new Made();
    }

    /** Whether its lists have been there once. */
    boolean hasSeenCluster() {
        return !(state instanceof Undecided);
    }
}
