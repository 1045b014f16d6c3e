package dev.plumb.controller.app;

import dev.plumb.api.config.Home;
import dev.plumb.api.model.Application;
import dev.plumb.api.source.ManifestSource;
import dev.plumb.controller.compare.AppContext;
import dev.plumb.controller.inspect.KnownNeighbours;
import dev.plumb.controller.plan.Neighbours;
import dev.plumb.controller.queue.Turnstile;
import dev.plumb.controller.status.Announcer;
import dev.plumb.controller.status.StatusWriter;
import java.time.Instant;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * What every pass works with.
 *
 * @param wake queues an Application again
 * @param nextRevisionWrite hands out the times at which revisions that are the only news get written
 */
record Services(
        Home home,
        ManifestSource source,
        Turnstile warmups,
        Destinations destinations,
        StatusWriter writer,
        Announcer announcer,
        Consumer<AppState> wake,
        UnaryOperator<Instant> nextRevisionWrite,
        RecentApplications listed) {

    Neighbours neighbours(AppContext context) {
        return new KnownNeighbours(
                context,
                () -> home.applications().all().stream()
                        .map(stored -> stored.as(Application.class))
                        .toList(),
                listed);
    }

    /** Asks for another pass. It keeps nothing of the present one in memory. */
    Runnable waker(AppState state) {
        return () -> wake.accept(state);
    }
}
