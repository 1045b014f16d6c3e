package dev.plumb.api.request;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.util.Locale;

/** What becomes of an Application's objects when it is deleted. */
public enum Cascade {
    /** They stay. */
    NONE,
    /** They go, in the manner that its finalizer names, or else in the foreground. */
    DEFAULT,
    FOREGROUND,
    BACKGROUND;

    /** A cascading deletion under a propagation policy as users write it; "" for none. */
    public static Cascade withPolicy(String policy) {
        return switch (policy.toLowerCase(Locale.ROOT)) {
            case "" -> DEFAULT;
            case "foreground" -> FOREGROUND;
            case "background" -> BACKGROUND;
            default ->
                throw new ProblemException(
                        Reason.INVALID_INPUT, "invalid propagation policy: " + policy, "Use foreground or background.");
        };
    }
}
