package dev.plumb.controller.app;

import dev.plumb.api.problem.Problem;
import dev.plumb.api.source.Freshness;
import dev.plumb.api.source.Rendered;
import dev.plumb.controller.compare.AppContext;
import dev.plumb.controller.compare.Comparer;
import dev.plumb.controller.plan.Pin;
import dev.plumb.controller.plan.Release;
import dev.plumb.controller.queue.WorkQueue;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the renders that one pass needs, and starts those that are due. */
final class Renders {
    /** A render that has ended. Exactly one of the two is set. */
    record Ended(@Nullable Side side, @Nullable Problem problem, Freshness freshness) {
        boolean isAsFreshAs(@Nullable Instant time) {
            return time == null || !freshness.listedSince().isBefore(time);
        }
    }

    private final Services services;
    private final AppState state;
    private final AppContext context;
    private final Timers timers;

    Renders(Services services, AppState state, AppContext context, Timers timers) {
        this.services = services;
        this.state = state;
        this.context = context;
        this.timers = timers;
    }

    /** What Git says now. Empty until the first render of the present spec has ended. */
    Optional<Ended> wanted() {
        if (!state.warmup.admits(services.warmups(), this::line, services.waker(state))) {
            return Optional.empty();
        }
        Pin pin = new Pin(context.app().spec().allSources(), List.of(), List.of());
        RenderSlot.Inputs inputs = inputs(pin);
        if (state.wanted.isOutdatedBy(inputs, context.installation())) {
            state.want(Freshness.since(context.now()), WorkQueue.Priority.NORMAL);
        }
        return poll(state.wanted, state.comparer, pin);
    }

    /** What an operation or a rollback has fixed. It shares the work of the wanted render wherever it can. */
    Optional<Ended> pinned(Pin pin, Ended wanted) {
        Side newest = wanted.side();
        if (newest != null
                && pin.isServedBy(newest.release().sources(), newest.release().revisions())) {
            return Optional.of(wanted);
        }
        AppState.Pinned pinned = Objects.requireNonNullElseGet(
                state.pinned, () -> new AppState.Pinned(new RenderSlot(), new Comparer()));
        state.pinned = pinned;
        return poll(pinned.slot(), pinned.comparer(), pin)
                .map(ended ->
                        newest != null && ended.side() != null && ended.side().hasContentOf(newest)
                                ? new Ended(
                                        new Side(
                                                ended.side().release(),
                                                ended.side().rendered(),
                                                ended.side().desired(),
                                                newest.comparer()),
                                        null,
                                        ended.freshness())
                                : ended);
    }

    private Optional<Ended> poll(RenderSlot slot, Comparer comparer, Pin pin) {
        slot.retryAt()
                .filter(due -> !due.isAfter(context.now()))
                .ifPresent(due -> state.want(Freshness.since(context.now()), WorkQueue.Priority.BACKGROUND));
        Freshness freshness = state.freshness();
        Optional<RenderSlot.Result> result = slot.poll(
                inputs(pin),
                freshness,
                context.installation(),
                () -> pin.render(services.source(), context.renderRequest(freshness), context.project()),
                services.waker(state));
        slot.retryAt().ifPresent(due -> timers.at(due, "the source may be back"));
        return result.map(ended -> {
            Rendered rendered = ended.rendered();
            return new Ended(
                    rendered == null
                            ? null
                            : new Side(
                                    Release.of(context.app().spec(), pin.sources(), rendered),
                                    rendered,
                                    slot.desired(context, rendered),
                                    comparer),
                    ended.problem(),
                    ended.freshness());
        });
    }

    // A cluster or a Git host that hangs holds up only its own Applications.
    private String line() {
        return state.server + " "
                + state.followed.stream().map(AppState.Followed::repository).toList();
    }

    private RenderSlot.Inputs inputs(Pin pin) {
        return new RenderSlot.Inputs(
                pin,
                context.app().spec().projectName(),
                context.app().spec().destination(),
                context.project().signatureKeyIds());
    }
}
