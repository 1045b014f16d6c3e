package dev.plumb.server.call;

import dev.plumb.api.problem.Problem;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.secret.Redactor;
import dev.plumb.server.rbac.Refusal;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns any failure into what a caller may be told. */
public final class Failures {
    private static final Logger LOG = LoggerFactory.getLogger(Failures.class);

    private Failures() {}

    public static Problem shown(RuntimeException failure) {
        Problem problem = Problem.of(failure);
        if (problem.reason() == Reason.INTERNAL && !(failure instanceof ProblemException)) {
            LOG.error("A request failed", failure);
            return new Problem(Reason.INTERNAL, "unexpected error; the server's log has it", problem.remedy());
        }
        // A Git host that refuses this server must not make a client think that its own session has ended.
        boolean refusedElsewhere = !(failure instanceof Refusal)
                && (problem.reason() == Reason.UNAUTHENTICATED || problem.reason() == Reason.FORBIDDEN);
        return new Problem(
                refusedElsewhere ? Reason.FAILED_PRECONDITION : problem.reason(),
                Redactor.scrubText(problem.message(), List.of()),
                Redactor.scrubText(problem.remedy(), List.of()));
    }
}
