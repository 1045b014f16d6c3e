package dev.plumb.controller.event;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.cluster.KubeApi;
import dev.plumb.api.cluster.KubeException;
import dev.plumb.api.cluster.WriteOptions;
import dev.plumb.api.model.ObjectMeta;
import dev.plumb.api.model.ObjectName;
import dev.plumb.controller.queue.Daemons;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/** Records Kubernetes events in the background. They are best effort: a failure or a flood loses events, never a sync. */
public final class Events implements AutoCloseable {
    public enum Severity {
        NORMAL,
        WARNING
    }

    private static final Logger LOG = LoggerFactory.getLogger(Events.class);
    private static final int BACKLOG = 10_000;
    private static final int LONGEST_MESSAGE = 2_000;
    private static final Duration TICK = Duration.ofSeconds(2);

    private final KubeApi kube;
    private final String component;
    private final ThreadPoolExecutor sender = Daemons.pool("events", 1);
    private final ScheduledExecutorService timer = Daemons.timer("routine-events");

    @GuardedBy("this")
    private final Floodgate<Supplier<ObjectNode>> routine = new Floodgate<>();

    public Events(KubeApi kube, String component) {
        this.kube = kube;
        this.component = component;
    }

    /** @param reason one word in upper camel case, such as OperationCompleted */
    public void record(ApiType type, ObjectMeta about, Severity severity, String reason, String message) {
        Instant at = Instant.now();
        post(() -> event(type, about, severity, reason, message, at));
    }

    /** For what needs nobody's attention. It is written a little later, with its true time, and not at all in a flood. */
    public synchronized void recordRoutine(ApiType type, ObjectMeta about, String reason, String message) {
        Instant at = Instant.now();
        boolean wasFlooded = routine.isFlooded();
        if (routine.isIdle()) {
            awaitTick();
        }
        routine.add(
                new ObjectName(about.namespace(), about.name()),
                () -> event(type, about, Severity.NORMAL, reason, message, at));
        if (routine.isFlooded() && !wasFlooded) {
            LOG.info(
                    "More than {} {}s are changing at once. Until that ends, routine events go to this log alone.",
                    Floodgate.MOST_SUBJECTS,
                    type.kind());
        }
    }

    private synchronized void awaitTick() {
        if (!timer.isShutdown()) {
            var unused = timer.schedule(this::tick, TICK.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    private synchronized void tick() {
        routine.tick().forEach(this::post);
        if (!routine.isIdle()) {
            awaitTick();
        }
    }

    private synchronized void post(Supplier<ObjectNode> event) {
        if (sender.getQueue().size() < BACKLOG && !sender.isShutdown()) {
            sender.execute(() -> send(event.get()));
        }
    }

    private ObjectNode event(
            ApiType type, ObjectMeta about, Severity severity, String reason, String message, Instant at) {
        // Named by time, as other controllers do, so that a plain list is in order.
        String name =
                about.name().substring(0, Math.min(about.name().length(), 200)).replaceAll("[.-]+$", "") + "."
                        + Long.toHexString(ChronoUnit.NANOS.between(Instant.EPOCH, at));
        String time = at.truncatedTo(ChronoUnit.SECONDS).toString();
        ObjectNode event = ApiType.EVENT
                .newObject(new ObjectName(about.namespace(), name))
                .put("type", severity == Severity.NORMAL ? "Normal" : "Warning")
                .put("reason", reason)
                .put(
                        "message",
                        message.length() > LONGEST_MESSAGE ? message.substring(0, LONGEST_MESSAGE) + "…" : message)
                .put("firstTimestamp", time)
                .put("lastTimestamp", time)
                .put("count", 1);
        event.putObject("source").put("component", component);
        event.putObject("involvedObject")
                .put("apiVersion", type.apiVersion())
                .put("kind", type.kind())
                .put("namespace", about.namespace())
                .put("name", about.name())
                .put("uid", about.uid());
        return event;
    }

    private void send(ObjectNode event) {
        try {
            kube.create(ApiType.EVENT, event, WriteOptions.by(component));
        } catch (KubeException e) {
            LOG.debug("Event {} was lost: {}", ObjectName.of(event), e.getMessage());
        }
    }

    /** Gives waiting events a second to leave. */
    @Override
    public void close() {
        synchronized (this) {
            timer.shutdownNow();
            routine.drain().forEach(this::post);
            sender.shutdown();
        }
        try {
            sender.awaitTermination(1, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        sender.shutdownNow();
    }
}
