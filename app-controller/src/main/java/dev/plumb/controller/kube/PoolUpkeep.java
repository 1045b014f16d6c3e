package dev.plumb.controller.kube;

import dev.plumb.controller.queue.Daemons;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import okhttp3.ConnectionPool;
import okhttp3.internal.concurrent.TaskRunner;
import okhttp3.internal.connection.ConnectionListener;

/**
 * Closes idle connections every few seconds. Left to itself, OkHttp wakes a thread for that after every request, which is 4% of
 * the CPU time of a mass sync. It has no setting for it, so this uses its internal scheduler, and may need care when OkHttp is
 * upgraded.
 */
final class PoolUpkeep implements TaskRunner.Backend {
    private static final Duration EVERY = Duration.ofSeconds(10);
    private static final TaskRunner RUNNER = new TaskRunner(new PoolUpkeep(), TaskRunner.Companion.getLogger());

    private final TaskRunner.Backend usual = new TaskRunner.RealBackend(Daemons.named("connections"));

    private PoolUpkeep() {}

    static ConnectionPool newPool(int mostIdle, Duration longestIdle) {
        return new ConnectionPool(
                mostIdle,
                longestIdle.toMillis(),
                TimeUnit.MILLISECONDS,
                RUNNER,
                ConnectionListener.Companion.getNONE());
    }

    @Override
    public void coordinatorNotify(TaskRunner runner) {
        // The waiting thread finds the new work when its wait ends.
    }

    @Override
    public void coordinatorWait(TaskRunner runner, long nanos) {
        usual.coordinatorWait(runner, Math.min(nanos, EVERY.toNanos()));
    }

    @Override
    public long nanoTime() {
        return usual.nanoTime();
    }

    @Override
    public <T> BlockingQueue<T> decorate(BlockingQueue<T> queue) {
        return usual.decorate(queue);
    }

    @Override
    public void execute(TaskRunner runner, Runnable task) {
        usual.execute(runner, task);
    }
}
