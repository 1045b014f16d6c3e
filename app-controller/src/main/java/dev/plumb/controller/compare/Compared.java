package dev.plumb.controller.compare;

import dev.plumb.api.model.Health;
import dev.plumb.api.model.ResourceKey;
import dev.plumb.api.model.SyncStatus;
import dev.plumb.controller.desired.Directives;
import dev.plumb.controller.desired.Target;
import dev.plumb.controller.health.AppHealth;
import dev.plumb.controller.live.LiveObject;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One object of an Application: desired, live or both. */
public record Compared(
        ResourceKey key,
        String version,
        @Nullable Target target,
        @Nullable LiveObject live,
        Facts facts,
        Verdict verdict) {
    /** Git's directives, or the live object's once it has left Git. */
    public Directives directives() {
        return target != null ? target.directives() : facts.directives();
    }

    public boolean is(Verdict.Kind kind) {
        return verdict.kind() == kind;
    }

    public boolean isBeingDeleted() {
        return live != null && live.isBeingDeleted();
    }

    /** Whether it makes its Application OutOfSync. */
    public boolean countsAsDifference() {
        return verdict.status() == SyncStatus.OUT_OF_SYNC
                && !(is(Verdict.Kind.EXTRANEOUS) && directives().marks().contains(Directives.Mark.IGNORE_EXTRANEOUS));
    }

    /** Those of these objects that count towards their Application's health. */
    public static List<AppHealth.Member> healthMembers(Collection<Compared> items) {
        return items.stream()
                .filter(item -> item.directives().isResource())
                .map(Compared::healthMember)
                .toList();
    }

    private AppHealth.Member healthMember() {
        Health health = facts.health();
        if (live == null) {
            return new AppHealth.Absent();
        }
        return health == null || facts.directives().marks().contains(Directives.Mark.IGNORE_HEALTH)
                ? new AppHealth.Unjudged()
                : new AppHealth.Judged(key, health);
    }
}
