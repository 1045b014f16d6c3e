package dev.plumb.cli.appset;

import dev.plumb.api.json.Json;
import dev.plumb.api.model.ApplicationSet;
import dev.plumb.cli.backend.BackendOptions;
import dev.plumb.cli.option.OutputOption;
import dev.plumb.cli.terminal.Exit;
import dev.plumb.cli.terminal.Fields;
import dev.plumb.cli.terminal.Table;
import dev.plumb.cli.terminal.Terminal;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

@Command(name = "get", description = "Show an ApplicationSet, its conditions and its Applications.")
final class GetSet implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    BackendOptions backend;

    @Mixin
    OutputOption output;

    @Parameters(paramLabel = "NAME", description = "The ApplicationSet.")
    String name = "";

    GetSet(Terminal terminal) {
        this.terminal = terminal;
        this.backend = new BackendOptions(terminal);
        this.output = new OutputOption(terminal);
    }

    @Override
    public Integer call() {
        try (Sets sets = Sets.open(backend)) {
            ObjectNode set = sets.get(name);
            Json.objectAt(set, "metadata").remove("managedFields");
            output.print(set, () -> print(ApplicationSet.of(set)));
            return Exit.OK;
        }
    }

    private void print(ApplicationSet set) {
        ApplicationSet.Spec spec = set.spec();
        new Fields(terminal)
                .add("Name", set.name())
                .add("Project", spec.template().spec().projectName())
                .add("Generators", SetText.generators(set))
                .add("Template", spec.template().metadata().name())
                .add("Policy", spec.syncPolicy().applicationsSync())
                .add("Strategy", spec.strategy().type())
                .add("Applications", set.status().resourcesCount())
                .add("Health", SetText.health(set));
        SetText.printConditions(set, terminal);
        Table table = new Table("APPLICATION", "SYNC", "HEALTH");
        set.status()
                .resources()
                .forEach(app -> table.row(
                        app.name(),
                        app.status(),
                        app.health() == null ? null : app.health().status()));
        if (!table.isEmpty()) {
            terminal.out().println();
            table.print(terminal);
        }
    }
}
