package dev.plumb.repo.render;

import dev.plumb.api.problem.ProblemException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;

/** What one render shares with the others while it runs. It is used by that render's thread alone. */
final class RenderTurn {
    private final ReentrantLock largeTurn;
    private final IntConsumer addStandIns;
    private final BooleanSupplier abandoned;

    /**
     * @param largeTurn held by the one render that may use much memory
     * @param addStandIns told 1 when this render turns out large or begins to wait, and -1 when that has ended
     */
    RenderTurn(ReentrantLock largeTurn, IntConsumer addStandIns, BooleanSupplier abandoned) {
        this.largeTurn = largeTurn;
        this.addStandIns = addStandIns;
        this.abandoned = abandoned;
    }

    void stopIfAbandoned() {
        if (abandoned.getAsBoolean()) {
            throw new ProblemException(SourceJob.ABANDONED);
        }
    }

    /** Takes the lock, and lets other renders of the lane pass for as long as that takes. */
    void standAsideFor(ReentrantLock lock) {
        addStandIns.accept(1);
        lock.lock();
        addStandIns.accept(-1);
    }

    boolean isLarge() {
        return largeTurn.isHeldByCurrentThread();
    }

    /** Waits until no other large render runs. */
    void beginLarge() {
        if (!isLarge()) {
            addStandIns.accept(1);
            largeTurn.lock();
            stopIfAbandoned();
        }
    }

    void endLarge() {
        if (isLarge()) {
            largeTurn.unlock();
            addStandIns.accept(-1);
        }
    }
}
