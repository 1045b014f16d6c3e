package dev.plumb.cli.backend;

import dev.plumb.api.model.Application;
import dev.plumb.api.model.Names;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.request.AppRequests;
import java.time.Instant;
import tools.jackson.databind.node.ObjectNode;

/** Keeps an approval to the deletions that its author was shown. */
final class Confirmation {
    private Confirmation() {}

    static ObjectNode patch(Application shown, Application present) {
        if (!shown.metadata()
                .annotation(Names.PAUSED_DELETION)
                .equals(present.metadata().annotation(Names.PAUSED_DELETION))) {
            throw new ProblemException(
                    Reason.FAILED_PRECONDITION,
                    "Application " + shown.name() + ": the deletions that wait have just changed",
                    "Run the command again, and look at the new list.");
        }
        return AppRequests.confirmDeletion(present.metadata(), Instant.now());
    }
}
