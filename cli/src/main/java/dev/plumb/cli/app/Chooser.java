package dev.plumb.cli.app;

import dev.plumb.api.model.Application;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.cli.backend.Applications;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Several Applications, by name or by label and project. */
final class Chooser {
    @Parameters(paramLabel = "NAME", arity = "0..*", description = "Applications, as NAME or NAMESPACE/NAME.")
    List<String> names = new ArrayList<>();

    @Option(
            names = {"-l", "--selector"},
            paramLabel = "SELECTOR",
            description = "Those with these labels, such as tier=web.")
    String selector = "";

    @Option(names = "--project", paramLabel = "NAME", description = "Those of this project. Repeatable.")
    List<String> projects = new ArrayList<>();

    boolean filters() {
        return !selector.isBlank() || !projects.isEmpty();
    }

    /** At least one. */
    List<ObjectName> choose(AppOptions options, Applications applications) {
        if (names.isEmpty() != filters()) {
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    names.isEmpty() ? "no Application is named" : "both names and a filter are given",
                    "Give either names, or --selector or --project.");
        }
        if (!names.isEmpty()) {
            return names.stream().map(options::name).distinct().toList();
        }
        List<ObjectName> matching = applications.list(options.namespace, selector).stream()
                .map(Application::of)
                .filter(app ->
                        projects.isEmpty() || projects.contains(app.spec().projectName()))
                .map(Application::key)
                .toList();
        if (matching.isEmpty()) {
            throw new ProblemException(Reason.NOT_FOUND, "no Application matches that filter", "See: plumb app list");
        }
        return matching;
    }
}
