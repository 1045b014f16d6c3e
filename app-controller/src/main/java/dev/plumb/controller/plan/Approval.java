package dev.plumb.controller.plan;

import dev.plumb.api.model.Application;
import dev.plumb.api.model.Names;
import dev.plumb.controller.compare.Compared;
import dev.plumb.controller.desired.SyncOptions;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;

/** A person's approval of deletions that are marked {@code Prune=confirm} or {@code Delete=confirm}. */
public final class Approval {
    private Approval() {}

    public static boolean isNeededToPrune(Compared item, SyncOptions application) {
        return item.facts().directives().options().value("Prune", application).equals("confirm");
    }

    public static boolean isNeededToDelete(Compared item, SyncOptions application) {
        return isNeededToPrune(item, application)
                || item.facts()
                        .directives()
                        .options()
                        .value("Delete", application)
                        .equals("confirm");
    }

    /** An approval counts only for what had begun when it was given. */
    public static boolean isGiven(Application app, Instant begun) {
        try {
            return !OffsetDateTime.parse(
                            app.metadata().annotation(Names.DELETION_APPROVED).strip())
                    .toInstant()
                    .isBefore(begun.truncatedTo(ChronoUnit.SECONDS));
        } catch (DateTimeParseException absent) {
            return false;
        }
    }
}
