package dev.plumb.controller.compare;

import dev.plumb.api.model.Condition;
import dev.plumb.api.model.ResourceKey;
import dev.plumb.api.model.SyncStatus;
import dev.plumb.controller.desired.Desired;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.stream.Stream;

/** All objects of an Application, each set against Git, in order of their keys. */
public record Comparison(Desired desired, SortedMap<ResourceKey, Compared> items, List<Condition> conditions) {
    public static final String SHARED_RESOURCE = "SharedResourceWarning";

    public Stream<Compared> stream() {
        return items.values().stream();
    }

    /** A condition that forbids syncing. */
    public Optional<Condition> error() {
        return conditions.stream().filter(Condition::isError).findFirst();
    }

    public SyncStatus syncStatus() {
        if (error().isPresent()) {
            return SyncStatus.UNKNOWN;
        }
        if (stream().anyMatch(Compared::countsAsDifference)) {
            return SyncStatus.OUT_OF_SYNC;
        }
        return stream().anyMatch(item -> item.is(Verdict.Kind.FORBIDDEN)) ? SyncStatus.UNKNOWN : SyncStatus.SYNCED;
    }

    /** When to compare again although nothing is seen to change. */
    public Optional<Instant> changesAt() {
        return stream()
                .map(item -> item.facts().changesAt())
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder());
    }

    /** Whether it rests on something that no watch reports: a kind that is not served yet, or a passing rejection. */
    public boolean isProvisional() {
        return desired.hasUnservedKinds() || stream().anyMatch(item -> item.is(Verdict.Kind.REJECTED_FOR_NOW));
    }
}
