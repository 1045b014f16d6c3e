package dev.plumb.cli.backend;

import dev.plumb.api.model.Application;
import dev.plumb.api.model.Condition;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Turns the conditions of a comparison into what a command reports. */
public final class Conditions {
    // A SyncError or DeletionError is about an earlier operation, and leaves the comparison sound.
    private static final Set<String> FATAL =
            Set.of(Condition.INVALID_SPEC, Condition.COMPARISON_ERROR, Condition.UNKNOWN_ERROR);

    private Conditions() {}

    /** Whether this condition means that what was rendered or compared cannot be relied on. */
    public static boolean isFatal(Condition condition) {
        return FATAL.contains(condition.type());
    }

    public static void requireNoError(Application app, List<Condition> conditions) {
        String errors = conditions.stream()
                .filter(Conditions::isFatal)
                .map(Condition::message)
                .collect(Collectors.joining("; "));
        if (!errors.isEmpty()) {
            throw new ProblemException(Reason.FAILED_PRECONDITION, "Application " + app.name() + ": " + errors, "");
        }
    }
}
