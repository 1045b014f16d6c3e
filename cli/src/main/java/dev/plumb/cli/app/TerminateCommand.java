package dev.plumb.cli.app;

import dev.plumb.cli.terminal.Exit;
import dev.plumb.cli.terminal.Terminal;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "terminate-op", description = "Stop an Application's running operation.")
final class TerminateCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    AppOptions options;

    @Parameters(paramLabel = "NAME", description = "The Application.")
    String name = "";

    TerminateCommand(Terminal terminal) {
        this.terminal = terminal;
        this.options = new AppOptions(terminal);
    }

    @Override
    public Integer call() {
        return options.run(applications -> {
            applications.terminate(options.name(name));
            terminal.out().println("Application " + name + ": its operation is terminating");
            return Exit.OK;
        });
    }
}
