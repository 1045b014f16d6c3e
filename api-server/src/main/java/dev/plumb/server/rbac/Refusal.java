package dev.plumb.server.rbac;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;

/** This server turns the caller away, as opposed to a cluster or Git host that turns this server away. */
public final class Refusal extends ProblemException {
    private static final long serialVersionUID = 1;

    private Refusal(Reason reason, String message, String remedy) {
        super(reason, message, remedy);
    }

    public static Refusal unauthenticated(String message, String remedy) {
        return new Refusal(Reason.UNAUTHENTICATED, message, remedy);
    }

    /** Says nothing more, so that what is forbidden looks like what is absent. */
    public static Refusal denied() {
        return denied("permission denied", "");
    }

    public static Refusal denied(String message, String remedy) {
        return new Refusal(Reason.FORBIDDEN, message, remedy);
    }
}
