package dev.plumb.controller.desired;

import dev.plumb.api.cluster.DeleteOptions;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Options such as {@code Prune=false}, of an operation or of one object. */
public record SyncOptions(Set<String> words) {
    public static final SyncOptions NONE = new SyncOptions(Set.of());

    private static final Pattern KNOWN = Pattern.compile("(Prune|Delete)=(true|false|confirm)"
            + "|PrunePropagationPolicy=(foreground|background|orphan)"
            + "|(PruneLast|Validate|SkipDryRunOnMissingResource|ApplyOutOfSyncOnly|Replace|Force|ServerSideApply"
            + "|ClientSideApplyMigration|RespectIgnoreDifferences|FailOnSharedResource|CreateNamespace)=(true|false)");

    public static SyncOptions of(Collection<String> words) {
        return words.isEmpty()
                ? NONE
                : new SyncOptions(words.stream()
                        .map(String::strip)
                        .filter(word -> !word.isEmpty())
                        .collect(Collectors.toUnmodifiableSet()));
    }

    public boolean has(String word) {
        return words.contains(word);
    }

    /** What follows "name=" here or else in the fallback, or "". Of two values, the more careful one counts. */
    public String value(String name, SyncOptions fallback) {
        return value(name).or(() -> fallback.value(name)).orElse("");
    }

    private Optional<String> value(String name) {
        return words.isEmpty()
                ? Optional.empty()
                : Stream.of("false", "confirm", "true")
                        .filter(value -> has(name + "=" + value))
                        .findFirst();
    }

    public DeleteOptions.Propagation prunePropagation() {
        if (has("PrunePropagationPolicy=orphan")) {
            return DeleteOptions.Propagation.ORPHAN;
        }
        return has("PrunePropagationPolicy=background")
                ? DeleteOptions.Propagation.BACKGROUND
                : DeleteOptions.Propagation.FOREGROUND;
    }

    public List<String> unknown() {
        return words.stream()
                .filter(word -> !KNOWN.matcher(word).matches())
                .sorted()
                .toList();
    }
}
