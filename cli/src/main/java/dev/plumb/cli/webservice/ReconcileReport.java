package dev.plumb.cli.webservice;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.problem.Problem;
import dev.plumb.cli.terminal.Table;
import dev.plumb.cli.terminal.Terminal;
import dev.plumb.controller.webservice.Decision;
import dev.plumb.controller.webservice.Decision.Action;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The decisions of one run, for scripts and for people. */
final class ReconcileReport {
    private final ArrayNode items = Json.array();

    void add(Decision decision) {
        append(decision);
    }

    /** A pass that failed is the one kind of requeue that is an error. */
    void addFailure(ObjectName name, Problem problem) {
        append(new Decision(
                        name,
                        Action.REQUEUE,
                        problem.text(),
                        "WebService/" + name.name(),
                        Json.object(),
                        Json.object()))
                .put("is_error", true);
    }

    boolean hasFailures() {
        return items.valueStream().anyMatch(item -> Json.flag(item, "is_error"));
    }

    ObjectNode json() {
        ObjectNode report = Json.object().set("items", items);
        ObjectNode summary = report.putObject("summary");
        Stream.of(Action.values()).forEach(action -> summary.put(action.toString(), count(action)));
        return report.put("converged", isConverged());
    }

    void print(Terminal terminal) {
        if (items.isEmpty()) {
            terminal.out().println("No WebServices found.");
            return;
        }
        var table = new Table("NAMESPACE", "NAME", "ACTION", "REASON");
        items.forEach(item -> table.row(
                Json.text(item, "namespace"),
                Json.text(item, "name"),
                Json.text(item, "action"),
                Json.text(item, "reason")));
        table.print(terminal);
        String counts = Stream.of(Action.values())
                .map(action -> count(action) + " " + action)
                .collect(Collectors.joining(", "));
        terminal.out().println((isConverged() ? "\nConverged: " : "\nNot converged: ") + counts);
    }

    @CanIgnoreReturnValue
    private ObjectNode append(Decision decision) {
        ObjectNode item = items.addObject()
                .put("name", decision.name().name())
                .put("namespace", decision.name().namespace())
                .put("action", decision.action().toString())
                .put("reason", decision.reason())
                .put("target", decision.target())
                .set("desired", decision.desired())
                .set("actual", decision.actual());
        return decision.action() == Action.REQUEUE
                ? item.put("after_seconds", Decision.REQUEUE_AFTER.toSeconds()).put("is_error", false)
                : item;
    }

    private boolean isConverged() {
        return count(Action.NOOP) == items.size();
    }

    private long count(Action action) {
        return items.valueStream()
                .filter(item -> Json.text(item, "action").equals(action.toString()))
                .count();
    }
}
