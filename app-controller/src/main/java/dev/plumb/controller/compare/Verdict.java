package dev.plumb.controller.compare;

import static java.util.Objects.requireNonNull;

import dev.plumb.api.Internal;
import dev.plumb.api.model.SyncStatus;
import dev.plumb.controller.diff.ManagedFields;
import dev.plumb.controller.diff.Paths;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * How one object stands against Git.
 *
 * @param message why it is rejected or forbidden, or else what the API server had to tolerate; often ""
 * @param drift what was edited in the cluster since the last apply; null where nothing was, and only Git has moved
 * @param onlyRecordOutdated whether every value agrees with Git, but the object's record of what was applied last does not
 */
public record Verdict(
        Kind kind,
        String message,
        @Nullable Drift drift,
        @Internal boolean onlyRecordOutdated) {
    public Verdict(Kind kind, String message, @Nullable Drift drift) {
        this(kind, message, drift, false);
    }

    public enum Kind {
        SAME,
        DIFFERENT,
        /** The API server refuses the desired object. */
        REJECTED,
        /** As rejected, but by a fault that may pass, such as a webhook that is down. */
        REJECTED_FOR_NOW,
        MISSING,
        /** Tracked, but no longer desired. */
        EXTRANEOUS,
        /** The project does not permit it. */
        FORBIDDEN,
        /** A hook, or marked to be skipped. */
        NOT_COMPARED
    }

    /** The fields that were edited, and who other than Plumb last set one of them, if that is recorded. */
    public record Drift(List<List<String>> paths, ManagedFields.@Nullable Manager manager) {
        private static final int FIELDS_SHOWN = 10;

        public String fields() {
            String shown =
                    paths.stream().limit(FIELDS_SHOWN).map(Paths::asField).collect(Collectors.joining(", "));
            return paths.size() > FIELDS_SHOWN ? shown + " and " + (paths.size() - FIELDS_SHOWN) + " more" : shown;
        }

        /** As in "spec.replicas changed by kubectl-scale at 2030-01-31T12:00:00Z". */
        public String describe() {
            return fields()
                    + (manager == null
                            ? " changed or removed by an unrecorded manager"
                            : " changed by " + manager.name()
                                    + (manager.time().isEmpty() ? "" : " at " + manager.time()));
        }
    }

    private static final Map<Kind, Verdict> PLAIN =
            Arrays.stream(Kind.values()).collect(Collectors.toMap(kind -> kind, kind -> new Verdict(kind, "", null)));

    static Verdict of(Kind kind) {
        return requireNonNull(PLAIN.get(kind));
    }

    boolean isRejection() {
        return kind == Kind.REJECTED || kind == Kind.REJECTED_FOR_NOW;
    }

    /** Null for what is not compared. */
    public @Nullable SyncStatus status() {
        return switch (kind) {
            case SAME -> SyncStatus.SYNCED;
            case FORBIDDEN -> SyncStatus.UNKNOWN;
            case NOT_COMPARED -> null;
            default -> SyncStatus.OUT_OF_SYNC;
        };
    }
}
