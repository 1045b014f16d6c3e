package dev.plumb.cli.app;

import dev.plumb.api.json.Binder;
import dev.plumb.api.model.Application;
import dev.plumb.api.model.ApplicationStatus;
import dev.plumb.api.model.Source;
import dev.plumb.cli.option.OutputOption;
import dev.plumb.cli.terminal.Exit;
import dev.plumb.cli.terminal.Table;
import dev.plumb.cli.terminal.Terminal;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "history", description = "List the syncs that an Application can be rolled back to.")
final class HistoryCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    AppOptions options;

    @Mixin
    OutputOption output;

    @Parameters(paramLabel = "NAME", description = "The Application.")
    String name = "";

    HistoryCommand(Terminal terminal) {
        this.terminal = terminal;
        this.options = new AppOptions(terminal);
        this.output = new OutputOption(terminal);
    }

    @Override
    public Integer call() {
        return options.run(applications -> {
            var history = Application.of(applications.get(options.name(name)))
                    .status()
                    .history();
            output.print(Binder.tree(history), () -> print(history));
            return Exit.OK;
        });
    }

    private void print(List<ApplicationStatus.Deployed> history) {
        if (output.format() == OutputOption.Format.NAME) {
            history.forEach(entry -> terminal.out().println(entry.id()));
            return;
        }
        Table table = new Table("ID", "DEPLOYED", "REVISION", "TARGET", "BY");
        for (ApplicationStatus.Deployed entry : history) {
            List<String> targets = Source.inForce(entry.source(), entry.sources()).stream()
                    .map(AppText::target)
                    .toList();
            table.row(
                    entry.id(),
                    entry.deployedAt(),
                    AppText.revisions(entry.allRevisions()),
                    AppText.revisions(targets),
                    AppText.initiator(entry.initiatedBy()));
        }
        table.print(terminal);
    }
}
