package dev.plumb.cli.appset;

import static java.util.Objects.requireNonNullElse;

import dev.plumb.api.model.Application;
import dev.plumb.api.model.ApplicationSet;
import dev.plumb.api.model.ApplicationSetStatus;
import dev.plumb.api.model.ApplicationSpec;
import dev.plumb.api.model.Destination;
import dev.plumb.api.model.HealthStatus;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.model.Source;
import dev.plumb.api.repository.RepoUrls;
import dev.plumb.cli.terminal.Style;
import dev.plumb.cli.terminal.Table;
import dev.plumb.cli.terminal.Terminal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ObjectNode;

/** The words that several commands use for a set. */
final class SetText {
    private static final Set<String> ALL_IS_WELL =
            Set.of(ApplicationSetStatus.PARAMETERS_GENERATED, ApplicationSetStatus.RESOURCES_UP_TO_DATE);

    private SetText() {}

    static String generators(ApplicationSet set) {
        return set.spec().leafGenerators().stream()
                .map(Map.Entry::getKey)
                .distinct()
                .collect(Collectors.joining(","));
    }

    static HealthStatus health(ApplicationSet set) {
        return requireNonNullElse(set.status().health().status(), HealthStatus.UNKNOWN);
    }

    /** The conditions that a person should read. */
    static List<ApplicationSetStatus.SetCondition> notable(ApplicationSet set) {
        return set.status().conditions().stream()
                .filter(condition -> condition.holds() && !ALL_IS_WELL.contains(condition.type()))
                .toList();
    }

    static void printConditions(ApplicationSet set, Terminal terminal) {
        notable(set).forEach(condition -> terminal.out()
                .println("\n" + Style.harmless(condition.type() + ": " + condition.message())));
    }

    /** Generated Applications, one to a row. */
    static void printApplications(List<ObjectNode> applications, Terminal terminal) {
        Table table = new Table("NAME", "PROJECT", "CLUSTER", "NAMESPACE", "REPO", "PATH", "TARGET");
        for (ObjectNode object : applications) {
            ApplicationSpec spec = Application.of(object).spec();
            Destination to = spec.destination();
            table.row(
                    ObjectName.of(object).name(),
                    spec.projectName(),
                    to.name().isEmpty() ? to.server() : to.name(),
                    to.namespace(),
                    each(spec, source -> RepoUrls.display(source.repoURL())),
                    each(spec, source -> source.chart().isEmpty() ? source.path() : source.chart()),
                    each(spec, Source::targetRevision));
        }
        table.print(terminal);
    }

    private static String each(ApplicationSpec spec, Function<Source, String> part) {
        return spec.allSources().stream().map(part).distinct().collect(Collectors.joining(","));
    }
}
