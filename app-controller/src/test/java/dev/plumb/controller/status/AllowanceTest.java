package dev.plumb.controller.status;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AllowanceTest {
    private final AtomicLong nanos = new AtomicLong();
    private final Allowance allowance = new Allowance(3, Duration.ofSeconds(1), nanos::get);

    @Test
    void allowsABurstThenASteadyRateAndSavesUpNoMoreThanTheBurst() {
        assertThat(takeAfter(Duration.ZERO)).isEqualTo(3);
        assertThat(takeAfter(Duration.ofMillis(900))).isZero();
        assertThat(takeAfter(Duration.ofMillis(1_200))).isEqualTo(2);
        assertThat(takeAfter(Duration.ofHours(1))).isEqualTo(3);
    }

    private long takeAfter(Duration time) {
        nanos.addAndGet(time.toNanos());
        return IntStream.range(0, 10).filter(i -> allowance.getAsBoolean()).count();
    }
}
