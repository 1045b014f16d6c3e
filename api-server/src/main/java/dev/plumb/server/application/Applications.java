package dev.plumb.server.application;

import static java.util.Objects.requireNonNull;

import dev.plumb.api.cluster.KubeApi;
import dev.plumb.api.cluster.ObjectStore;
import dev.plumb.api.cluster.Subscription;
import dev.plumb.api.config.Durations;
import dev.plumb.api.model.Names;
import dev.plumb.api.model.ObjectMeta;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.request.AppRequests;
import dev.plumb.api.request.AppWriter;
import dev.plumb.server.call.Call;
import dev.plumb.server.call.Feed;
import dev.plumb.server.call.Listing;
import dev.plumb.server.store.HomeWriter;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.node.ObjectNode;

/** Lists, reads and watches Applications. */
public final class Applications {
    private static final Duration REFRESH_LIMIT = Duration.ofMinutes(2);

    private final AppGuard guard;
    private final AppWriter writer;

    public Applications(AppGuard guard, KubeApi kube) {
        this.guard = guard;
        this.writer = new AppWriter(kube, HomeWriter.OPTIONS);
    }

    /** Takes name, appNamespace, projects, selector, repo, limit and continue. */
    public Listing list(Call call) {
        return guard.shelf().list(call);
    }

    /** Takes what {@link #list} takes, and resourceVersion. Each message has a type and an application. */
    public Feed watch(Call call) {
        return guard.shelf().watch(call);
    }

    /** With refresh set to normal or hard, waits until the controller has compared again. */
    public ObjectNode get(Call call) {
        ObjectNode stored = guard.stored(call, "get");
        if (call.text("refresh").isEmpty()) {
            return Shelf.masked(stored);
        }
        AppRequests.Refresh kind =
                call.text("refresh").equals("hard") ? AppRequests.Refresh.HARD : AppRequests.Refresh.NORMAL;
        ObjectMeta asked = ObjectMeta.of(guard.shelf().written(writer.change(ObjectName.of(stored), app -> {
            guard.require(call.caller(), "get", app);
            return AppRequests.refresh(app, kind);
        })));
        awaitRefresh(asked);
        return Shelf.masked(guard.stored(call, "get"));
    }

    private void awaitRefresh(ObjectMeta asked) {
        ObjectStore store = guard.shelf().store();
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        ObjectStore.Listener listener = (before, after) -> {
            ObjectMeta seen = requireNonNull(after == null ? before : after).metadata();
            if (seen.uid().equals(asked.uid())
                    && (after == null
                            || (HomeWriter.isAtLeast(seen.resourceVersion(), asked.resourceVersion())
                                    && seen.annotation(Names.REFRESH).isEmpty()))) {
                done.complete(true);
            }
        };
        try (Subscription unused = store.subscribe(listener)) {
            boolean goneAlready = store.find(asked.objectName()).isEmpty()
                    && guard.shelf().read(asked.objectName()).isEmpty();
            if (!goneAlready
                    && !done.completeOnTimeout(false, REFRESH_LIMIT.toSeconds(), TimeUnit.SECONDS)
                            .join()) {
                throw new ProblemException(
                        Reason.UNAVAILABLE,
                        "Application " + asked.name() + " was not refreshed within " + Durations.format(REFRESH_LIMIT),
                        "Check that the controller runs.");
            }
        }
    }
}
