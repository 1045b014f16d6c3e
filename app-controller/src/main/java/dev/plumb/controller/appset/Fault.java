package dev.plumb.controller.appset;

import static java.util.Objects.requireNonNull;

import dev.plumb.api.problem.Problem;
import java.util.Optional;
import java.util.SortedMap;

/** What went wrong in a pass, and the reason that the set's {@code ErrorOccurred} condition gives for it. */
record Fault(Fault.Stage stage, Problem problem) {
    enum Stage {
        GENERATE("ApplicationGenerationFromParamsError"),
        RENDER("RenderTemplateParamsError"),
        VALIDATE("ApplicationValidationError"),
        CREATE("CreateApplicationError"),
        UPDATE("UpdateApplicationError"),
        DELETE("DeleteApplicationError");

        private final String reason;

        Stage(String reason) {
            this.reason = reason;
        }

        String reason() {
            return reason;
        }
    }

    /** The last of some problems by name, with a count of the others. */
    static Optional<Fault> summarize(Stage stage, SortedMap<String, Problem> problems) {
        if (problems.isEmpty()) {
            return Optional.empty();
        }
        Problem last = requireNonNull(problems.get(problems.lastKey()));
        return Optional.of(new Fault(
                stage,
                problems.size() == 1
                        ? last
                        : new Problem(last.reason(), last.text() + " (and " + (problems.size() - 1) + " more)", "")));
    }
}
