package dev.plumb.server.setup;

import dev.plumb.api.json.Binder;
import dev.plumb.api.problem.Problem;
import dev.plumb.api.secret.Redactor;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Whether repositories or clusters answer. Each is tried when someone asks, and the answer kept for a while. */
final class Connections<K> {
    /** @param version the server's, or "" */
    record State(String status, String message, @Nullable Instant attemptedAt, String version) {
        ObjectNode toJson() {
            return Binder.write(this).without("version");
        }
    }

    private record Attempt(Instant startedAt, CompletableFuture<State> outcome) {}

    private static final Duration KEPT = Duration.ofMinutes(1);
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final State UNKNOWN = new State("Unknown", "It has not answered yet.", null, "");

    private final Function<K, CompletableFuture<String>> probe;
    private final Map<K, Attempt> attempts = new ConcurrentHashMap<>();

    /** @param probe does not block, and gives the server's version or "" */
    Connections(Function<K, CompletableFuture<String>> probe) {
        this.probe = probe;
    }

    void forget(K key) {
        attempts.remove(key);
    }

    /** Tries all at once, and waits a few seconds for them together. */
    Map<K, State> of(Collection<K> keys) {
        Instant now = Instant.now();
        attempts.values()
                .removeIf(attempt -> attempt.outcome().isDone()
                        && attempt.startedAt().plus(KEPT).isBefore(now));
        Map<K, CompletableFuture<State>> outcomes = new HashMap<>();
        for (K key : keys) {
            Attempt attempt = attempts.computeIfAbsent(
                    key,
                    unused -> new Attempt(
                            now,
                            probe.apply(key)
                                    .handle((version, failure) -> failure == null
                                            ? new State("Successful", "", now, version)
                                            : new State(
                                                    "Failed",
                                                    Redactor.scrubText(
                                                            Problem.of(failure).text(), List.of()),
                                                    now,
                                                    ""))));
            long left =
                    Duration.between(now, attempt.startedAt().plus(PATIENCE)).toMillis();
            outcomes.put(
                    key,
                    left > 0 || attempt.outcome().isDone()
                            ? attempt.outcome().copy().completeOnTimeout(UNKNOWN, left, TimeUnit.MILLISECONDS)
                            : CompletableFuture.completedFuture(UNKNOWN));
        }
        return outcomes.entrySet().stream().collect(Collectors.toMap(Map.Entry::getKey, entry -> entry.getValue()
                .join()));
    }
}
