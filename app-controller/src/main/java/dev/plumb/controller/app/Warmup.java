package dev.plumb.controller.app;

import dev.plumb.controller.queue.Turnstile;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * One Application's way to its first comparison, after a start or a hand-over has brought all of them at once.
 *
 * <p>They go a few at a time. Otherwise one that somebody waits for would be rendered after all the rest, while these
 * take the cores from the lists that it needs.
 */
final class Warmup {
    // Enough to keep a repo-server busy.
    private static final int AT_ONCE = 8;
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final CompletableFuture<Void> turn = new CompletableFuture<>();
    private final CompletableFuture<Void> end = new CompletableFuture<>();
    private volatile boolean entered;

    static Turnstile turnstile() {
        return new Turnstile("warmup", AT_ONCE, PATIENCE);
    }

    /**
     * Whether it may render now. If not, it joins the line and is woken at its turn. Nothing of the render is fixed
     * before then, since Git and the rules may change during the wait. For one pass at a time.
     */
    boolean admits(Turnstile turnstile, Supplier<String> line, Runnable wake) {
        if (entered || turn.isDone()) {
            return turn.isDone();
        }
        entered = true;
        var unused = turn.thenRun(() -> {
            if (!hasEnded()) {
                wake.run();
            }
        });
        turnstile.enter(line.get(), turn, end);
        return false;
    }

    /** Whether it waits for its turn. That brings a pass, and until then one would find nothing to do. */
    boolean isWaiting() {
        return entered && !turn.isDone();
    }

    boolean hasEnded() {
        return end.isDone();
    }

    /** Waits no longer, and makes no other wait. It wakes nobody: the caller is a pass, or sees to one. */
    void end() {
        end.complete(null);
        turn.complete(null);
    }
}
