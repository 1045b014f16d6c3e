package dev.plumb.controller.appset;

import dev.plumb.api.problem.ProblemException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Slow work for one set, done off the queue's threads, one piece at a time. Used by one pass at a time. */
final class Job<T> {
    private final Executor threads;
    private final Runnable wake;
    private @Nullable CompletableFuture<T> running;
    private @Nullable T latest;

    Job(Executor threads, Runnable wake) {
        this.threads = threads;
        this.wake = wake;
    }

    /** The result of the last piece that ended. */
    Optional<T> latest() {
        CompletableFuture<T> ended = running;
        if (ended != null && ended.isDone()) {
            running = null;
            latest = ProblemException.await(ended);
        }
        return Optional.ofNullable(latest);
    }

    /** Whether there is a piece whose result {@link #latest} has not given yet. */
    boolean isRunning() {
        return running != null;
    }

    /** Asks for another pass. */
    void wake() {
        wake.run();
    }

    /** Gives up any piece that is running: its result is never seen. */
    void start(Supplier<T> work) {
        CompletableFuture<T> started = CompletableFuture.supplyAsync(work, threads);
        running = started;
        var unused = started.whenComplete((result, failure) -> wake.run());
    }
}
