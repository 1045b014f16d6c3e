package dev.plumb.controller.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.plumb.controller.queue.Turnstile;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WarmupTest {
    private final Turnstile turnstile = new Turnstile("test", 1, Duration.ofHours(1));
    private final List<String> woken = new CopyOnWriteArrayList<>();
    private final Warmup first = new Warmup();
    private final Warmup second = new Warmup();

    private boolean admits(Warmup warmup, String name) {
        return warmup.admits(turnstile, () -> "line", () -> woken.add(name));
    }

    @BeforeEach
    void takeTheOnlyPlace() {
        assertThat(admits(first, "first")).isFalse();
        await().until(() -> woken.contains("first"));
    }

    @Test
    void theNextIsWokenOnceWhenThePlaceIsGivenUp() {
        assertThat(second.isWaiting()).isFalse();
        assertThat(admits(second, "second")).isFalse();
        assertThat(admits(second, "second again")).isFalse();
        assertThat(admits(first, "first again")).isTrue();
        assertThat(second.isWaiting()).isTrue();

        first.end();
        await().until(() -> woken.contains("second"));
        assertThat(admits(second, "second")).isTrue();
        assertThat(second.isWaiting()).isFalse();
        assertThat(woken).containsExactly("first", "second");
    }

    @Test
    void oneThatHasEndedNeverJoinsTheLine() {
        second.end();
        assertThat(admits(second, "second")).isTrue();
    }

    @Test
    void oneThatEndsWhileItWaitsSkipsTheLineAndHoldsUpNoOther() {
        assertThat(admits(second, "second")).isFalse();
        assertThat(admits(new Warmup(), "third")).isFalse();
        second.end();
        assertThat(admits(second, "second")).isTrue();

        first.end();
        await().until(() -> woken.contains("third"));
        assertThat(woken).containsExactly("first", "third");
    }
}
