package dev.plumb.cli.option;

import dev.plumb.cli.terminal.Terminal;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The control namespace: where Plumb's settings, projects and Applications are stored. */
public final class NamespaceOption {
    public static final String DEFAULT = "argocd";

    private final Terminal terminal;

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAME",
            description = "The control namespace. Default: PLUMB_NAMESPACE, else argocd.")
    String namespace = "";

    public NamespaceOption(Terminal terminal) {
        this.terminal = terminal;
    }

    /** What the option or the environment says, if anything. */
    public Optional<String> given() {
        return Optional.of(namespace.isEmpty() ? terminal.variable("PLUMB_NAMESPACE") : namespace)
                .filter(name -> !name.isEmpty());
    }

    public String name() {
        return given().orElse(DEFAULT);
    }
}
