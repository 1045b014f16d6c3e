package dev.plumb.cli.app;

import dev.plumb.api.model.Application;
import dev.plumb.api.model.Names;
import dev.plumb.cli.terminal.Exit;
import dev.plumb.cli.terminal.Style;
import dev.plumb.cli.terminal.Terminal;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "confirm-deletion",
        description = "Approve the deletions that an Application holds back now, and no later ones.")
final class ConfirmDeletionCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    AppOptions options;

    @Parameters(paramLabel = "NAME", description = "The Application.")
    String name = "";

    @Option(
            names = {"-y", "--yes"},
            description = "Do not ask.")
    boolean yes;

    ConfirmDeletionCommand(Terminal terminal) {
        this.terminal = terminal;
        this.options = new AppOptions(terminal);
    }

    @Override
    public Integer call() {
        return options.run(applications -> {
            Application app = Application.of(applications.get(options.name(name)));
            boolean deleting = app.metadata().isBeingDeleted();
            if (!deleting
                    && !AppText.isOperating(app)
                    && app.metadata().annotation(Names.PAUSED_DELETION).isEmpty()) {
                terminal.out().println("Application " + app.name() + " holds no deletion back");
                return Exit.OK;
            }
            app.status().resources().stream()
                    .filter(resource -> deleting || resource.requiresPruning())
                    .forEach(resource ->
                            terminal.out().println(Style.harmless(resource.key().toString())));
            if (!yes && !terminal.confirms("Allow these to be deleted?")) {
                terminal.err().println("Nothing was approved.");
                return Exit.DIFFERENT;
            }
            applications.confirmDeletion(app);
            terminal.out().println("Application " + app.name() + ": deletion approved");
            return Exit.OK;
        });
    }
}
