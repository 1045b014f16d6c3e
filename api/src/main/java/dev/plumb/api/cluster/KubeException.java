package dev.plumb.api.cluster;

import dev.plumb.api.problem.Problem;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An API server refused a request, or (with status 0) could not be reached. */
public final class KubeException extends ProblemException {
    private static final long serialVersionUID = 1;

    private final int status;
    private final transient List<String> fields;

    public KubeException(int status, Problem problem, List<String> fields, @Nullable Throwable cause) {
        super(problem, cause);
        this.status = status;
        this.fields = fields;
    }

    /** The HTTP status. */
    public int status() {
        return status;
    }

    /** The fields that validation objected to, such as {@code spec.ports[1].name}. */
    public List<String> fields() {
        return fields;
    }

    public boolean isNotFound() {
        return reason() == Reason.NOT_FOUND;
    }

    /** Whether a version or UID precondition failed, or the object exists already. */
    public boolean isConflict() {
        return status == 409;
    }
}
