package dev.plumb.repo.render;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.plumb.api.Internal;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.repo.cache.Pools;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * Runs plans on threads that are chosen so that large renders hold up only each other.
 *
 * <ul>
 *   <li>A plan with large inputs waits in a lane of its own.
 *   <li>One render at a time may read much into memory, since the limits allow for only one.
 *   <li>A render that turns out large in a lane for small ones, or waits for memory, has another thread stand in for it.
 *   <li>Small tools take turns on the cores. More of them at once would only slow each other and the controller.
 * </ul>
 */
@Internal
public final class RenderLanes implements AutoCloseable {
    /** A render that waits holds a few megabytes, which is what bounds this. */
    private static final int MOST_STAND_INS = 16;

    /** After this, a render goes on but lets the next one begin, since it may be large or be waiting for something. */
    private static final Duration LONGEST_TURN = Duration.ofMillis(500);

    private final PlanRunner runner;
    private final Semaphore cores = new Semaphore(Runtime.getRuntime().availableProcessors(), true);
    private final ReentrantLock largeTurn = new ReentrantLock(true);
    private final Lane files = new Lane("render-files", MOST_STAND_INS);
    private final Lane tools = new Lane("render-tool", MOST_STAND_INS);
    private final Lane largeFiles = new Lane("render-large-files", 0);
    private final Lane largeTools = new Lane("render-large-tool", 0);

    public RenderLanes(Scratch scratch) {
        runner = new PlanRunner(scratch);
    }

    /** @param abandoned whether nobody waits for the result any more, in which case the render fails soon */
    public CompletableFuture<RenderResult> run(Plan plan, RenderSettings settings, BooleanSupplier abandoned) {
        boolean large =
                plan.traits().contains(Plan.Trait.LARGE) || plan.workspace().bytes() > ManifestCollector.LARGE;
        Lane lane;
        if (plan.traits().contains(Plan.Trait.RUNS_TOOL)) {
            lane = large ? largeTools : tools;
            lane.resize(large ? Math.max(1, settings.parallelism() / 2) : settings.parallelism());
        } else {
            lane = large ? largeFiles : files;
            lane.resize(large ? 1 : Math.max(2, Math.min(8, Runtime.getRuntime().availableProcessors())));
        }
        var turn = new RenderTurn(largeTurn, lane::addStandIns, abandoned);
        Supplier<RenderResult> render = () -> runner.execute(plan, settings, turn);
        return CompletableFuture.supplyAsync(lane.equals(tools) ? () -> onACore(render) : render, lane.threads);
    }

    private RenderResult onACore(Supplier<RenderResult> render) {
        try {
            cores.acquire();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ProblemException(Reason.UNAVAILABLE, "the render was stopped", "", e);
        }
        var turn = new CompletableFuture<Void>();
        var unused = turn.orTimeout(LONGEST_TURN.toMillis(), TimeUnit.MILLISECONDS)
                .whenComplete((ended, late) -> cores.release());
        try {
            return render.get();
        } finally {
            turn.complete(null);
        }
    }

    @Override
    public void close() {
        List.of(files, tools, largeFiles, largeTools).forEach(lane -> lane.threads.shutdownNow());
        try {
            // Each running tool is ended by its own thread.
            tools.threads.awaitTermination(5, TimeUnit.SECONDS);
            largeTools.threads.awaitTermination(5, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static final class Lane {
        final ThreadPoolExecutor threads;
        private final int mostStandIns;

        @GuardedBy("this")
        private int width = 1;

        @GuardedBy("this")
        private int standIns;

        Lane(String name, int mostStandIns) {
            this.threads = Pools.of(name, 1);
            this.mostStandIns = mostStandIns;
        }

        synchronized void addStandIns(int count) {
            standIns += count;
            resize(width);
        }

        synchronized void resize(int newWidth) {
            width = newWidth;
            int count = width + Math.min(standIns, mostStandIns);
            if (count != threads.getCorePoolSize()) {
                threads.setMaximumPoolSize(Math.max(count, threads.getCorePoolSize()));
                threads.setCorePoolSize(count);
                threads.setMaximumPoolSize(count);
            }
        }
    }
}
