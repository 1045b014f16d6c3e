package dev.plumb.cli.registry;

import dev.plumb.api.json.Binder;
import dev.plumb.cli.backend.Backend;
import dev.plumb.cli.backend.BackendOptions;
import dev.plumb.cli.backend.Registry;
import dev.plumb.cli.option.OutputOption;
import dev.plumb.cli.terminal.Exit;
import dev.plumb.cli.terminal.Style;
import dev.plumb.cli.terminal.Table;
import dev.plumb.cli.terminal.Terminal;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;
import tools.jackson.databind.node.ObjectNode;

/** Lists things of one sort. The first column names each. */
abstract class ListingCommand implements Callable<Integer> {
    private final Terminal terminal;
    private final Table table;

    @Mixin
    BackendOptions backend;

    @Mixin
    OutputOption output;

    ListingCommand(Terminal terminal, String... headings) {
        this.terminal = terminal;
        this.table = new Table(headings);
        this.backend = new BackendOptions(terminal);
        this.output = new OutputOption(terminal);
    }

    abstract List<ObjectNode> items(Registry registry);

    abstract List<Object> row(ObjectNode item);

    @Override
    public Integer call() {
        try (Backend open = backend.open()) {
            List<ObjectNode> items = items(open.registry());
            output.print(Binder.tree(items), () -> print(items));
            return Exit.OK;
        }
    }

    private void print(List<ObjectNode> items) {
        if (output.format() == OutputOption.Format.NAME) {
            items.forEach(item ->
                    terminal.out().println(Style.harmless(row(item).get(0).toString())));
        } else {
            items.forEach(item -> table.row(row(item).toArray()));
            table.print(terminal);
        }
    }
}
