package dev.plumb.controller.observe;

import dev.plumb.api.model.Application;
import dev.plumb.api.model.ApplicationSpec;
import dev.plumb.api.source.Freshness;
import dev.plumb.controller.compare.AppContext;
import dev.plumb.controller.compare.Comparer;
import dev.plumb.controller.compare.Comparison;
import dev.plumb.controller.decide.CurrentOperation;
import dev.plumb.controller.decide.Rendering;
import dev.plumb.controller.desired.Desired;
import dev.plumb.controller.plan.OwnRelease;
import dev.plumb.controller.plan.Pin;
import dev.plumb.controller.plan.Probation;
import dev.plumb.controller.plan.Release;
import dev.plumb.controller.queue.WorkQueue;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The two renders that one Application may need at a time: Git's newest, and one at fixed revisions. Each has a {@link
 * Comparer}, which remembers verdicts from pass to pass. Used by one pass at a time.
 */
final class Renders {
    /** A render that has ended, with all that is needed to compare it with the cluster. */
    record Render(Pin pin, RenderSlot.Ended ended, Desired desired, Comparer comparer) {
        Optional<Release> release(ApplicationSpec spec) {
            return ended instanceof RenderSlot.Succeeded done
                    ? Optional.of(Release.of(spec, pin.sources(), done.rendered()))
                    : Optional.empty();
        }

        Rendering compare(AppContext context) {
            return ended instanceof RenderSlot.Succeeded done
                    ? new Rendering.Done(
                            release(context.app().spec()).orElseThrow(),
                            done.rendered(),
                            comparer.compare(context, desired))
                    : new Rendering.Failed(
                            ((RenderSlot.Failed) ended).problem(), new Comparer().compare(context, Desired.NOTHING));
        }
    }

    private record Fixed(RenderSlot slot, Comparer comparer) {}

    private final AppSurroundings surroundings;
    private final Freshening freshening;
    private final RenderAccount account;
    private final Runnable wake;
    private final RenderSlot newest;
    private final Comparer comparer = new Comparer();
    private @Nullable Fixed fixed;
    private Freshness verdictsFrom = Freshness.ANY;

    Renders(AppSurroundings surroundings, Freshening freshening, RenderAccount account, Runnable wake) {
        this.account = account;
        this.surroundings = surroundings;
        this.freshening = freshening;
        this.wake = wake;
        newest = new RenderSlot(surroundings.clock(), account, wake);
    }

    /** What Git says now. Empty until the first render of the present spec has ended. */
    Optional<Render> newest(AppContext context) {
        Pin pin = Pin.newest(context.app().spec());
        if (newest.isOutdatedBy(RenderSlot.Inputs.of(pin, context.app(), context.project()), context.installation())) {
            freshening.request(Freshness.since(context.now()), WorkQueue.Priority.NORMAL);
        }
        Optional<RenderSlot.Ended> ended = poll(context, pin, newest);
        ended.ifPresent(found -> expireVerdicts(found.freshness()));
        return ended.map(found -> comparable(context, pin, found, newest, comparer));
    }

    /** What is to be live: the operation's revisions, a release that is kept in place of the newest, or else the newest. */
    Optional<Render> selected(AppContext context, Render newestRender) {
        Application app = context.app();
        Optional<Release> release = newestRender.release(app.spec());
        Pin pin = CurrentOperation.of(app, context.now())
                .map(operation -> Pin.of(operation.state(), app.spec()))
                .or(() -> keptInsteadOf(release, app).map(Pin::of))
                .orElse(null);
        if (pin == null) {
            if (fixed != null) {
                account.release(fixed.slot());
            }
            fixed = null;
            return Optional.of(newestRender);
        } else if (release.filter(wanted -> pin.isServedBy(wanted.sources(), wanted.revisions()))
                .isPresent()) {
            return Optional.of(newestRender);
        }
        // Equal content at another commit shares the newest render's verdicts.
        return at(context, pin)
                .map(render -> render.release(app.spec()).map(Release::content).equals(release.map(Release::content))
                        ? new Render(pin, render.ended(), render.desired(), comparer)
                        : render);
    }

    /** The Application's own release while it waits in a rollout, or the last healthy one after a rollback. */
    private static Optional<Release> keptInsteadOf(Optional<Release> newest, Application app) {
        return OwnRelease.kept(app)
                .or(() -> newest.flatMap(Probation.of(app)::keptInsteadOf))
                .filter(kept -> !newest.map(Release::content).equals(Optional.of(kept.content())));
    }

    Optional<Render> at(AppContext context, Pin pin) {
        Fixed held =
                fixed != null ? fixed : new Fixed(new RenderSlot(surroundings.clock(), account, wake), new Comparer());
        fixed = held;
        return poll(context, pin, held.slot())
                .map(ended -> comparable(context, pin, ended, held.slot(), held.comparer()));
    }

    Comparison compareNewest(AppContext context, Desired desired) {
        return comparer.compare(context, desired);
    }

    /** For deletion hooks, which run without a comparison and may outlive the objects whose random values they share. */
    Desired withRandomValuesInUse(AppContext context, Desired desired) {
        return comparer.withRandomValuesInUse(context, desired);
    }

    /** When Git's present content first arrived. */
    Instant changedAt() {
        return newest.changedAt();
    }

    /** When a render that failed is to be tried again. */
    Stream<Instant> retryTimes() {
        return Stream.concat(Stream.of(newest), Stream.ofNullable(fixed).map(Fixed::slot))
                .flatMap(slot -> slot.retryAt().stream());
    }

    private Optional<RenderSlot.Ended> poll(AppContext context, Pin pin, RenderSlot slot) {
        return slot.poll(
                RenderSlot.Inputs.of(pin, context.app(), context.project()),
                freshening.freshness(),
                context.installation(),
                freshness -> Renderer.render(
                        pin, surroundings.source(), context.renderRequest(freshness), context.project()));
    }

    private static Render comparable(
            AppContext context, Pin pin, RenderSlot.Ended ended, RenderSlot slot, Comparer verdicts) {
        return new Render(
                pin,
                ended,
                ended instanceof RenderSlot.Succeeded done ? slot.desired(context, done.rendered()) : Desired.NOTHING,
                verdicts);
    }

    /** A hard refresh drops every verdict, and any other refresh those that a quota or policy may have changed. */
    private void expireVerdicts(Freshness reached) {
        if (!reached.renderedSince().equals(verdictsFrom.renderedSince())) {
            comparer.forgetAll();
        } else if (!reached.equals(verdictsFrom)) {
            comparer.forgetDoubts();
        }
        verdictsFrom = reached;
    }
}
