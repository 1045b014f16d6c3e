package dev.plumb.cli.option;

import dev.plumb.cli.terminal.Terminal;
import java.io.File;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which cluster to talk to, chosen as kubectl chooses it. */
public final class KubeOptions {
    private final Terminal terminal;

    @Option(
            names = "--kubeconfig",
            paramLabel = "FILE",
            description = "The kubeconfig. Default: KUBECONFIG, else ~/.kube/config.")
    @Nullable
    Path kubeconfig;

    @Option(
            names = {"--context", "--kube-context"},
            paramLabel = "NAME",
            description = "The context in it. Default: its current one.")
    String context = "";

    public KubeOptions(Terminal terminal) {
        this.terminal = terminal;
    }

    /** The one file that was named, or null to leave the search, and any merging, to the loader. */
    public @Nullable Path file() {
        String variable = terminal.variable("KUBECONFIG");
        return kubeconfig != null || variable.isEmpty() || variable.contains(File.pathSeparator)
                ? kubeconfig
                : Path.of(variable);
    }

    /** The context's name, or "" for the current one. */
    public String context() {
        return context;
    }

    /** Whether the command line itself names a cluster. */
    public boolean isGiven() {
        return kubeconfig != null || !context.isEmpty();
    }
}
