package dev.plumb.controller.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.plumb.controller.queue.Turnstile;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WarmupTest {
    private final Turnstile turnstile = new Turnstile("test", 1, Duration.ofHours(1));
    private final List<String> rendered = new CopyOnWriteArrayList<>();
    private final Warmup first = new Warmup();
    private final Warmup second = new Warmup();

    private CompletableFuture<String> render(Warmup warmup, String name) {
        return warmup.inTurn(turnstile, "line", () -> {
            rendered.add(name);
            return CompletableFuture.completedFuture(name);
        });
    }

    @BeforeEach
    void takeTheOnlyPlace() {
        await().until(render(first, "first")::isDone);
    }

    @Test
    void thePlaceIsKeptPastTheRenderUntilTheWarmupEnds() {
        assertThat(second.isWaiting()).isFalse();
        CompletableFuture<String> waiting = render(second, "second");
        assertThat(render(first, "again")).isCompletedWithValue("again");
        assertThat(second.isWaiting()).isTrue();

        first.end();
        await().until(waiting::isDone);
        assertThat(rendered).containsExactly("first", "again", "second");
        assertThat(second.isWaiting()).isFalse();
    }

    @Test
    void endingItStartsTheRenderThatWaits() {
        CompletableFuture<String> waiting = render(second, "second");
        second.end();
        assertThat(waiting).isCompletedWithValue("second");
    }

    @Test
    void anAbandonedRenderNeitherStartsNorFailsNorHoldsUpTheNext() {
        CompletableFuture<String> abandoned = render(second, "second");
        CompletableFuture<String> next = render(new Warmup(), "third");
        second.abandon();
        first.abandon();

        await().until(next::isDone);
        assertThat(rendered).containsExactly("first", "third");
        assertThat(abandoned).isNotDone();
    }
}
