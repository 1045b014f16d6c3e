package dev.plumb.api.cluster;

import dev.plumb.api.problem.Problem;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import org.jspecify.annotations.Nullable;

/** An API server refused a request, or (with status 0) could not be reached. */
public final class KubeException extends ProblemException {
    private static final long serialVersionUID = 1;

    private final int status;

    public KubeException(int status, Problem problem, @Nullable Throwable cause) {
        super(problem, cause);
        this.status = status;
    }

    /** The HTTP status. */
    public int status() {
        return status;
    }

    public boolean isNotFound() {
        return reason() == Reason.NOT_FOUND;
    }

    /** Whether a version or UID precondition failed, or the object exists already. */
    public boolean isConflict() {
        return status == 409;
    }
}
