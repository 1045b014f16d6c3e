package dev.plumb.controller.plan;

import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.ApplicationStatus;
import dev.plumb.api.model.Condition;
import dev.plumb.api.model.IgnoreDifference;
import dev.plumb.api.model.ResourceKey;
import dev.plumb.api.model.SyncStatus;
import dev.plumb.controller.compare.Compared;
import dev.plumb.controller.compare.Comparison;
import dev.plumb.controller.compare.Verdict;
import dev.plumb.controller.diff.Paths;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * The latest drift of an Application, kept in an annotation so that a fight with another manager can be recognised.
 *
 * @param times how often in a row this manager changed this object, each time soon after the last
 */
public record DriftRecord(
        ResourceKey resource,
        String manager,
        List<String> pointers,
        long times,
        @Nullable Instant at) {
    public static final StateAnnotation<DriftRecord> ANNOTATION = new StateAnnotation<>("drift", DriftRecord.class);

    // Longer than the longest wait between self-heals.
    private static final Duration SOON = Duration.ofMinutes(10);
    private static final int FIGHT = 3;
    private static final int POINTERS_KEPT = 10;

    /** The objects that were in sync with this same content when the status was written, and no longer are. */
    public static List<Compared> newlyDrifted(ApplicationStatus status, Comparison comparison) {
        if (comparison.stream().noneMatch(Compared::countsAsDifference)) {
            return List.of();
        }
        Set<ResourceKey> synced = status.resources().stream()
                .filter(resource -> resource.status() == SyncStatus.SYNCED)
                .map(ApplicationStatus.Resource::key)
                .collect(Collectors.toSet());
        return comparison.stream()
                .filter(item -> synced.contains(item.key())
                        && (item.is(Verdict.Kind.MISSING) || item.verdict().drift() != null))
                .toList();
    }

    public static String describe(Compared drifted) {
        Verdict.Drift drift = drifted.verdict().drift();
        return drifted.key() + (drift == null ? " was deleted" : ": " + drift.describe());
    }

    public DriftRecord after(List<Compared> drifted, Instant now) {
        Compared item = drifted.stream()
                .filter(each -> each.key().equals(resource))
                .findFirst()
                .orElse(drifted.get(0));
        Verdict.Drift drift = item.verdict().drift();
        if (drift == null || drift.manager() == null) {
            return this;
        }
        String who = drift.manager().name();
        boolean again = item.key().equals(resource) && who.equals(manager) && isRecent(now);
        return new DriftRecord(
                item.key(),
                who,
                drift.paths().stream()
                        .limit(POINTERS_KEPT)
                        .map(Paths::asPointer)
                        .toList(),
                again ? times + 1 : 1,
                now);
    }

    private boolean isRecent(Instant now) {
        return at != null && at.plus(SOON).isAfter(now);
    }

    /** When a fight that is going on now counts as over. */
    public Optional<Instant> fightEndsAt(Instant now) {
        return times >= FIGHT && at != null && isRecent(now) ? Optional.of(at.plus(SOON)) : Optional.empty();
    }

    public Condition fight() {
        ObjectNode entry = Binder.write(new IgnoreDifference(
                resource.group(),
                resource.kind(),
                resource.name(),
                resource.namespace(),
                pointers,
                List.of(),
                List.of()));
        return Condition.of(
                "DriftFightWarning",
                "Self-heal keeps undoing what " + manager + " does to " + resource
                        + ". To leave those fields to it, add to spec.ignoreDifferences: " + Json.compact(entry)
                        + " and set the sync option RespectIgnoreDifferences=true.");
    }
}
