package dev.plumb.cli.appset;

import dev.plumb.api.json.Binder;
import dev.plumb.api.model.Application;
import dev.plumb.api.model.ApplicationSet;
import dev.plumb.api.model.ApplicationSetStatus;
import dev.plumb.api.model.ApplicationStatus;
import dev.plumb.api.model.HealthStatus;
import dev.plumb.api.model.SyncStatus;
import dev.plumb.cli.terminal.Style;
import dev.plumb.cli.terminal.Table;
import dev.plumb.cli.terminal.Terminal;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A rollout at one moment: a row for each Application, by step, and what it all waits for. */
record RolloutView(String name, boolean complete, String message, List<Row> applications) {
    private static final int SHORT_COMMIT = 7;

    /**
     * @param environment its values of the labels that the steps test
     * @param deployed the revisions of its last whole sync
     */
    record Row(
            String step,
            String environment,
            String application,
            String status,
            List<String> target,
            List<String> deployed,
            @Nullable SyncStatus sync,
            @Nullable HealthStatus health,
            String message) {}

    static RolloutView of(ApplicationSet set, List<Application> applications) {
        Map<String, Application> byName =
                applications.stream().collect(Collectors.toMap(Application::name, app -> app));
        List<String> keys = set.spec().strategy().rollingSync().steps().stream()
                .flatMap(step -> step.matchExpressions().stream())
                .map(ApplicationSet.StepExpression::key)
                .distinct()
                .toList();
        // A longer number is a later step, and one that is in no step comes last.
        List<Row> rows = set.status().applicationStatus().stream()
                .map(member ->
                        row(member, byName.getOrDefault(member.application(), Binder.empty(Application.class)), keys))
                .sorted(Comparator.comparing((Row row) -> row.step().startsWith("-"))
                        .thenComparing(row -> row.step().length())
                        .thenComparing(Row::step))
                .toList();
        var error = set.status()
                .condition(ApplicationSetStatus.ERROR_OCCURRED)
                .filter(ApplicationSetStatus.SetCondition::holds);
        var progress = set.status().condition(ApplicationSetStatus.ROLLOUT_PROGRESSING);
        String message = Stream.of(progress, error)
                .flatMap(Optional::stream)
                .map(ApplicationSetStatus.SetCondition::message)
                .collect(Collectors.joining("\n"));
        return new RolloutView(
                set.name(),
                error.isEmpty()
                        && progress.filter(condition -> !condition.holds()).isPresent(),
                message.isEmpty() ? "The controller has not looked at this set yet" : message,
                rows);
    }

    private static Row row(ApplicationSetStatus.Member member, Application app, List<String> keys) {
        List<ApplicationStatus.Deployed> history = app.status().history();
        return new Row(
                member.step(),
                keys.stream()
                        .map(app.metadata().labels()::get)
                        .filter(Objects::nonNull)
                        .collect(Collectors.joining(",")),
                member.application(),
                member.status(),
                member.targetRevisions(),
                history.isEmpty() ? List.of() : history.get(history.size() - 1).allRevisions(),
                app.status().sync().status(),
                app.status().health().status(),
                member.message());
    }

    void print(Terminal terminal) {
        Table table = new Table(
                "STEP", "ENVIRONMENT", "APPLICATION", "STATUS", "TARGET", "DEPLOYED", "SYNC", "HEALTH", "MESSAGE");
        applications.forEach(row -> table.row(
                row.step().startsWith("-") ? "none" : row.step(),
                row.environment(),
                row.application(),
                row.status(),
                brief(row.target()),
                brief(row.deployed()),
                row.sync(),
                row.health(),
                row.status().equals("Healthy") ? "" : row.message()));
        table.print(terminal);
        terminal.out().println("\n" + Style.harmless(message));
    }

    private static String brief(List<String> revisions) {
        return revisions.stream()
                .map(revision -> revision.matches("[0-9a-f]{40,64}") ? revision.substring(0, SHORT_COMMIT) : revision)
                .collect(Collectors.joining(","));
    }
}
