package dev.plumb.cli.dex;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.yaml.Yaml;
import dev.plumb.cli.option.KubeOptions;
import dev.plumb.cli.option.NamespaceOption;
import dev.plumb.cli.terminal.Exit;
import dev.plumb.cli.terminal.Terminal;
import dev.plumb.controller.home.Installations;
import dev.plumb.controller.kube.KubeClient;
import dev.plumb.controller.kube.Kubeconfig;
import dev.plumb.server.sso.Dex;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "dex-config", description = "Write Dex's configuration from dex.config in argocd-cm.")
final class DexConfigCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private final KubeOptions kube;

    @Mixin
    private final NamespaceOption namespace;

    @Option(
            names = {"-o", "--out"},
            paramLabel = "FILE",
            description = "Write to this file, readable only by you, and not to standard output.")
    private @Nullable Path out;

    DexConfigCommand(Terminal terminal) {
        this.terminal = terminal;
        this.kube = new KubeOptions(terminal);
        this.namespace = new NamespaceOption(terminal);
    }

    @Override
    public Integer call() {
        String yaml;
        try (KubeClient client = KubeClient.connect(Kubeconfig.load(kube.file(), kube.context()))) {
            yaml = Yaml.write(Dex.configuration(Installations.read(client, namespace.name())));
        }
        if (out == null) {
            terminal.out().print(yaml);
        } else {
            write(out.toAbsolutePath(), yaml);
        }
        return Exit.OK;
    }

    // A temporary file is private from its first moment, and Dex never sees half of it.
    private static void write(Path file, String yaml) {
        try {
            Path draft = Files.createTempFile(file.resolveSibling("."), "dex", ".yaml");
            try {
                Files.move(Files.writeString(draft, yaml), file, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException e) {
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    "cannot write " + file,
                    "Name a file in a folder that exists and that you may write to.",
                    e);
        }
    }
}
