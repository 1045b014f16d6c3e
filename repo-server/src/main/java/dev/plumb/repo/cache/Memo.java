package dev.plumb.repo.cache;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.plumb.api.problem.Problem;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Remembers results by key, up to a total weight.
 *
 * <p>At most one computation runs per key. One that is asked for while an older one runs starts when that one ends, and
 * until then it is recent enough for everybody, so any number of requests cause at most one more.
 */
public final class Memo<K, V> {
    private static final int WEIGHT_OF_A_FAILURE = 2048;

    /**
     * @param failureLife how long a failure is answered from memory
     * @param discard told of each value that is no longer remembered
     */
    public record Policy<V>(
            long maxWeight, ToLongFunction<V> weight, Function<Problem, Duration> failureLife, Consumer<V> discard) {}

    private static final class Attempt<V> {
        final CompletableFuture<V> result = new CompletableFuture<>();
        volatile Instant began = Instant.MAX;
        volatile Instant expires = Instant.MAX;
        // Caffeine never evicts for size what weighs nothing, so a running attempt stays.
        volatile int weight;
    }

    private final Clock clock;
    private final Policy<V> policy;
    private final Cache<K, Attempt<V>> attempts;

    public Memo(Clock clock, Policy<V> policy) {
        this.clock = clock;
        this.policy = policy;
        this.attempts = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(policy.maxWeight())
                .<K, Attempt<V>>weigher((key, attempt) -> attempt.weight)
                .<K, Attempt<V>>removalListener((key, attempt, cause) -> discard(attempt))
                .build();
    }

    /** The result, finished or not, of a computation that began at this time or later. */
    public Optional<CompletableFuture<V>> find(K key, Instant since) {
        Attempt<V> known = attempts.getIfPresent(key);
        return known != null && serves(known, since) ? Optional.of(known.result) : Optional.empty();
    }

    /** As {@link #find}, starting the computation where there is none. */
    public CompletableFuture<V> get(K key, Instant since, Supplier<CompletableFuture<V>> computation) {
        while (true) {
            Attempt<V> known = attempts.getIfPresent(key);
            if (known != null && serves(known, since)) {
                return known.result;
            }
            Attempt<V> next = new Attempt<>();
            if (known == null
                    ? attempts.asMap().putIfAbsent(key, next) == null
                    : attempts.asMap().replace(key, known, next)) {
                CompletableFuture<?> turn = known == null ? CompletableFuture.completedFuture(null) : known.result;
                var unused = turn.handle((value, failure) -> next.began = clock.instant())
                        .thenCompose(began -> computation.get())
                        .whenComplete((value, failure) -> finish(key, next, value, failure));
                return next.result;
            }
        }
    }

    /** Forgets a result that has turned out to be unusable. */
    public void forget(K key, V value) {
        Attempt<V> known = attempts.getIfPresent(key);
        if (known != null && !known.result.isCompletedExceptionally() && value.equals(known.result.getNow(null))) {
            attempts.asMap().remove(key, known);
        }
    }

    private boolean serves(Attempt<V> attempt, Instant since) {
        return !attempt.began.isBefore(since) && clock.instant().isBefore(attempt.expires);
    }

    private void finish(K key, Attempt<V> attempt, V value, @Nullable Throwable failure) {
        long weight = failure == null ? policy.weight().applyAsLong(value) : WEIGHT_OF_A_FAILURE;
        attempt.weight = (int) Math.max(1, Math.min(weight, Integer.MAX_VALUE));
        attempts.asMap().replace(key, attempt, attempt);
        if (failure == null) {
            attempt.result.complete(value);
        } else {
            attempt.expires = clock.instant().plus(policy.failureLife().apply(Problem.of(failure)));
            attempt.result.completeExceptionally(failure);
        }
    }

    private void discard(@Nullable Attempt<V> attempt) {
        if (attempt != null) {
            var unused = attempt.result.thenAccept(policy.discard());
        }
    }
}
