package dev.plumb.cli.registry;

import dev.plumb.cli.backend.Backend;
import dev.plumb.cli.backend.BackendOptions;
import dev.plumb.cli.backend.Registry;
import dev.plumb.cli.terminal.Exit;
import dev.plumb.cli.terminal.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Removes things of one sort by name, asking first on a terminal. */
abstract class RemovingCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    BackendOptions backend;

    @Parameters(paramLabel = "NAME", arity = "1..*", description = "What to remove.")
    List<String> names = new ArrayList<>();

    @Option(
            names = {"-y", "--yes"},
            description = "Do not ask.")
    boolean yes;

    RemovingCommand(Terminal terminal) {
        this.terminal = terminal;
        this.backend = new BackendOptions(terminal);
    }

    /** Returns what to tell the user. */
    abstract String remove(Registry registry, String name);

    @Override
    public Integer call() {
        if (!yes && !terminal.confirms("Remove " + String.join(", ", names) + "?")) {
            terminal.err().println("Nothing was removed.");
            return Exit.DIFFERENT;
        }
        try (Backend open = backend.open()) {
            names.forEach(name -> terminal.out().println(remove(open.registry(), name)));
            return Exit.OK;
        }
    }
}
