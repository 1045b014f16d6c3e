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
    /** @param refresh normal or hard, to wait until the controller has compared again */
    private record Query(String refresh) {}

    private static final Duration REFRESH_LIMIT = Duration.ofMinutes(2);

    private final AppGuard guard;
    private final AppWriter writer;

    public Applications(AppGuard guard, KubeApi kube) {
        this.guard = guard;
        this.writer = new AppWriter(kube, HomeWriter.OPTIONS);
    }

    public Listing list(Call call) {
        return guard.objects().list(call);
    }

    /** Each message has a type and an application. */
    public Feed watch(Call call) {
        return guard.objects().watch(call);
    }

    public ObjectNode get(Call call) {
        Query request = call.as(Query.class);
        ObjectNode stored = guard.stored(call, "get");
        if (request.refresh().isEmpty()) {
            return guard.objects().shown(stored);
        }
        AppRequests.Refresh kind =
                request.refresh().equals("hard") ? AppRequests.Refresh.HARD : AppRequests.Refresh.NORMAL;
        ObjectMeta asked = ObjectMeta.of(guard.objects().written(writer.change(ObjectName.of(stored), app -> {
            guard.require(call.caller(), "get", app);
            return AppRequests.refresh(app, kind);
        })));
        awaitRefresh(asked);
        return guard.objects().shown(guard.stored(call, "get"));
    }

    private void awaitRefresh(ObjectMeta asked) {
        ObjectStore store = guard.objects().store();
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
                    && guard.objects().read(asked.objectName()).isEmpty();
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
