package dev.plumb.cli;

import dev.plumb.cli.terminal.Exit;
import dev.plumb.cli.terminal.Terminal;
import java.io.Writer;
import java.util.List;
import java.util.Map;

/** Loads the classes that commands commonly need. bin/plumb runs it once, to make the class-data archive. */
public final class Rehearsal {
    private Rehearsal() {}

    public static void main(String[] arguments) {
        Dispatcher.quietenLogs(List.of());
        Terminal silent = Terminal.of(Writer.nullWriter(), Writer.nullWriter(), Map.of());
        Main.run(silent, List.of("--help"));
        System.exit(Exit.OK);
    }
}
