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
    private volatile boolean abandoned;

    static Turnstile turnstile() {
        return new Turnstile("warmup", AT_ONCE, PATIENCE);
    }

    /** Starts a render once it is this Application's turn. For one pass at a time. */
    <T> CompletableFuture<T> inTurn(Turnstile turnstile, String line, Supplier<CompletableFuture<T>> render) {
        if (!entered && !turn.isDone()) {
            entered = true;
            turnstile.enter(line, turn, end);
        }
        return turn.thenCompose(admitted -> abandoned ? new CompletableFuture<>() : render.get());
    }

    /** Whether a render waits for its turn. Its end brings a pass, and until then one would find nothing to do. */
    boolean isWaiting() {
        return entered && !turn.isDone();
    }

    /** Waits no longer, and makes no other wait. */
    void end() {
        turn.complete(null);
        end.complete(null);
    }

    /** No render starts from now on. None fails either, since a last pass would write that into the status. */
    void abandon() {
        abandoned = true;
        end();
    }
}
