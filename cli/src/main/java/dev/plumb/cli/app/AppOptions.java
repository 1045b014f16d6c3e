package dev.plumb.cli.app;

import dev.plumb.api.model.ObjectName;
import dev.plumb.cli.backend.Applications;
import dev.plumb.cli.backend.Backend;
import dev.plumb.cli.backend.BackendOptions;
import dev.plumb.cli.terminal.Terminal;
import java.util.function.Function;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Where the Applications of a command are. */
final class AppOptions {
    @Mixin
    BackendOptions backend;

    @Option(
            names = {"-N", "--app-namespace"},
            paramLabel = "NAME",
            description = "The Application's namespace, if not the control namespace.")
    String namespace = "";

    AppOptions(Terminal terminal) {
        this.backend = new BackendOptions(terminal);
    }

    /** Reads NAME or NAMESPACE/NAME. */
    ObjectName name(String text) {
        int slash = text.indexOf('/');
        return slash < 0
                ? new ObjectName(namespace, text)
                : new ObjectName(text.substring(0, slash), text.substring(slash + 1));
    }

    /** Opens the backend for one piece of work, whose result is the exit code. */
    int run(Function<Applications, Integer> work) {
        try (Backend open = backend.open()) {
            return work.apply(open.applications());
        }
    }
}
