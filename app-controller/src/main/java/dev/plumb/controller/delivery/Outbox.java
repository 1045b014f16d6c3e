package dev.plumb.controller.delivery;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.plumb.api.problem.Problem;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.controller.queue.Daemons;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Sends letters until they are taken. Each service has threads of its own, so a slow one holds up no other.
 *
 * <p>Invariants: one thread at a time works a lane; the lock is never held while composing or sending.
 */
public final class Outbox implements AutoCloseable {
    private static final int THREADS_PER_SERVICE = 4;

    private static final class Route {
        final Lane lane;
        final Executor threads;
        boolean working;

        @Nullable
        Future<?> alarm;

        Route(Lane lane, Executor threads) {
            this.lane = lane;
            this.threads = threads;
        }
    }

    private final ScheduledExecutorService timer = Daemons.timer("notify-timer");

    @GuardedBy("this")
    private final Map<String, Route> routes = new HashMap<>();

    @GuardedBy("this")
    private final Map<String, ExecutorService> pools = new HashMap<>();

    static Duration doubled(Duration first, int failures, Duration longest) {
        Duration wait = first.multipliedBy(1L << Math.min(failures - 1, 20));
        return wait.compareTo(longest) < 0 ? wait : longest;
    }

    /** @param serviceName tells services apart, and holds no credential */
    public synchronized void add(String serviceName, Service service, String recipient, Letter letter) {
        if (!timer.isShutdown()) {
            Route route = routes.computeIfAbsent(
                    service.lane(serviceName, recipient),
                    lane -> new Route(
                            new Lane(service.perMinute()),
                            pools.computeIfAbsent(serviceName, name -> Daemons.pool("notify", THREADS_PER_SERVICE))));
            route.lane.add(letter);
            wake(route);
        }
    }

    /** Tries every letter again at once, since what made it fail may have been mended. */
    public synchronized void hurry() {
        for (Route route : routes.values()) {
            route.lane.hurry();
            wake(route);
        }
    }

    private synchronized void wake(Route route) {
        if (!route.working && !timer.isShutdown()) {
            route.working = true;
            route.threads.execute(() -> work(route));
        }
    }

    private void work(Route route) {
        for (List<Letter> due = take(route); !due.isEmpty(); due = take(route)) {
            Letter first = due.get(0);
            Optional<Service> service = first.service();
            if (service.isPresent()) {
                attempt(route.lane, service.get(), due);
            } else {
                locked(() -> route.lane.remove(first));
            }
        }
    }

    private synchronized List<Letter> take(Route route) {
        if (timer.isShutdown()) {
            return List.of();
        }
        Instant now = Instant.now();
        List<Letter> due = route.lane.due(now);
        if (due.isEmpty()) {
            route.working = false;
            if (route.alarm != null) {
                route.alarm.cancel(false);
            }
            route.alarm = route.lane
                    .nextAttempt()
                    .map(time -> timer.schedule(
                            () -> wake(route), Duration.between(now, time).toMillis() + 1, TimeUnit.MILLISECONDS))
                    .orElse(null);
            routes.values().removeIf(other -> !other.working && other.lane.isIdle(now));
        }
        return due;
    }

    private void attempt(Lane lane, Service service, List<Letter> due) {
        List<Letter> batch = new ArrayList<>(due.subList(0, 1));
        try {
            ObjectNode message = compose(service, due, batch);
            try {
                service.send(message);
            } finally {
                locked(() -> lane.sent(Instant.now()));
            }
        } catch (RuntimeException e) {
            locked(() -> batch.forEach(letter -> lane.failed(letter, service, e, Instant.now())));
            batch.forEach(letter -> letter.failed(Problem.of(e)));
            return;
        }
        locked(() -> batch.forEach(lane::remove));
        batch.forEach(Letter::delivered);
    }

    /** Merges letters into the first for as long as they fit, and adds those to the batch. */
    private static ObjectNode compose(Service service, List<Letter> due, List<Letter> batch) {
        ObjectNode message = due.get(0).compose(service);
        for (Letter next : due.subList(1, due.size())) {
            Optional<ObjectNode> merged = merge(service, message, next);
            if (merged.isEmpty()) {
                break;
            }
            message = merged.get();
            batch.add(next);
        }
        return message;
    }

    private static Optional<ObjectNode> merge(Service service, ObjectNode message, Letter next) {
        try {
            return next.service().flatMap(own -> service.merge(message, next.compose(own)));
        } catch (ProblemException e) {
            // It fails by itself when its turn comes.
            return Optional.empty();
        }
    }

    private synchronized void locked(Runnable action) {
        action.run();
    }

    /** Takes no more letters, and gives those that are on their way a second to arrive. */
    @Override
    public void close() {
        List<ExecutorService> running;
        synchronized (this) {
            timer.shutdownNow();
            running = List.copyOf(pools.values());
        }
        running.forEach(ExecutorService::shutdown);
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(1);
        try {
            for (ExecutorService pool : running) {
                pool.awaitTermination(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        running.forEach(ExecutorService::shutdownNow);
    }
}
