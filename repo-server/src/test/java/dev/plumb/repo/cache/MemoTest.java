package dev.plumb.repo.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class MemoTest {
    private final List<CompletableFuture<String>> started = new ArrayList<>();
    private final List<String> discarded = new ArrayList<>();
    private final Memo<String, String> memo = new Memo<>(
            Clock.fixed(Instant.EPOCH, ZoneOffset.UTC),
            new Memo.Policy<>(
                    10,
                    String::length,
                    problem -> Duration.ofSeconds(problem.reason() == Reason.INVALID_INPUT ? 1 : 0),
                    discarded::add));

    @Test
    void allWhoFindARunTooOldShareTheOneAfterIt() {
        CompletableFuture<String> first = get("k", Instant.EPOCH);
        List<CompletableFuture<String>> later =
                List.of(get("k", Instant.ofEpochSecond(1)), get("k", Instant.ofEpochSecond(2)));
        assertThat(started).hasSize(1);
        started.get(0).complete("old");
        started.get(1).complete("new");
        assertThat(first).isCompletedWithValue("old");
        assertThat(later).map(CompletableFuture::join).containsExactly("new", "new");
        assertThat(started).hasSize(2);
        assertThat(discarded).containsExactly("old");
    }

    @Test
    void onlyLastingFailuresAreRemembered() {
        var roomy = new Memo<String, String>(
                Clock.fixed(Instant.EPOCH, ZoneOffset.UTC),
                new Memo.Policy<>(
                        1_000_000,
                        String::length,
                        problem -> Duration.ofSeconds(problem.reason() == Reason.INVALID_INPUT ? 1 : 0),
                        value -> {}));
        for (Reason reason : List.of(Reason.INVALID_INPUT, Reason.UNAVAILABLE)) {
            assertThat(roomy.get(reason.name(), Instant.EPOCH, () -> {
                        throw new ProblemException(reason, "no", "");
                    }))
                    .isCompletedExceptionally();
            assertThat(roomy.find(reason.name(), Instant.EPOCH).isPresent()).isEqualTo(reason == Reason.INVALID_INPUT);
        }
    }

    @Test
    void whatIsKeptStaysWithinItsWeight() {
        for (int i = 0; i < 10; i++) {
            CompletableFuture<String> result = get("k" + i, Instant.EPOCH);
            started.get(i).complete("four");
            assertThat(result).isCompletedWithValue("four");
        }
        assertThat(discarded).hasSize(8);
    }

    private CompletableFuture<String> get(String key, Instant since) {
        return memo.get(key, since, () -> {
            started.add(new CompletableFuture<>());
            return started.get(started.size() - 1);
        });
    }
}
