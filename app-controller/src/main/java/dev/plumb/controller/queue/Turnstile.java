package dev.plumb.controller.queue;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/**
 * Lets bulk work begin a little at a time, so that urgent work finds the queues short and the cores free.
 *
 * <p>Each line moves by itself, in order. Work that outlasts the patience goes on, but no longer holds up its line.
 */
public final class Turnstile {
    private record Entry(CompletableFuture<Void> turn, CompletableFuture<Void> end) {}

    private static final class Line {
        final Queue<Entry> waiting = new ArrayDeque<>();
        int inside;
    }

    private final int width;
    private final Duration patience;
    private final Executor keeper;
    // Only the keeper's one thread touches the lines.
    private final Map<String, Line> lines = new HashMap<>();

    /** @param width how much work of one line may be under way */
    public Turnstile(String name, int width, Duration patience) {
        this.width = width;
        this.patience = patience;
        keeper = Daemons.pool(name, 1);
    }

    /**
     * @param turn is completed when the work may begin, and nothing that depends on it may block. The caller completes
     *     it to skip the line.
     * @param end is completed by the caller, which frees the place
     */
    public void enter(String line, CompletableFuture<Void> turn, CompletableFuture<Void> end) {
        keeper.execute(() -> {
            Line joined = lines.computeIfAbsent(line, name -> new Line());
            joined.waiting.add(new Entry(turn, end));
            advance(line, joined);
        });
    }

    private void advance(String name, Line line) {
        while (line.inside < width && !line.waiting.isEmpty()) {
            Entry next = line.waiting.remove();
            if (next.turn().complete(null)) {
                line.inside++;
                var unused = next.end()
                        .copy()
                        .orTimeout(patience.toMillis(), TimeUnit.MILLISECONDS)
                        .whenCompleteAsync((ended, late) -> leave(name, line), keeper);
            }
        }
        if (line.inside == 0) {
            lines.remove(name);
        }
    }

    private void leave(String name, Line line) {
        line.inside--;
        advance(name, line);
    }
}
