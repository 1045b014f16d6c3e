package dev.plumb.cli.serve;

import static java.util.Objects.requireNonNullElse;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.cli.log.LogOptions;
import dev.plumb.cli.option.KubeOptions;
import dev.plumb.cli.option.NamespaceOption;
import dev.plumb.cli.terminal.Exit;
import dev.plumb.cli.terminal.Terminal;
import dev.plumb.repo.RepoServer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code plumb serve}. */
@Command(name = "serve", description = "Run the controller, the repo-server and the API server.")
final class ServeCommand implements Callable<Integer> {
    private static final Logger LOG = LoggerFactory.getLogger(ServeCommand.class);

    private final Terminal terminal;

    @Mixin
    private KubeOptions kube;

    @Mixin
    private NamespaceOption namespace;

    @Mixin
    private LogOptions logs = new LogOptions();

    @Option(names = "--address", paramLabel = "ADDRESS", description = "Where to listen (default: ${DEFAULT-VALUE}).")
    private String address = "0.0.0.0";

    @Option(
            names = "--port",
            paramLabel = "PORT",
            description = "Port of the API, the web UI and webhooks (default: ${DEFAULT-VALUE}).")
    private int port = 8080;

    @Option(
            names = "--metrics-port",
            paramLabel = "PORT",
            description = "Port of /metrics, /healthz and /readyz (default: ${DEFAULT-VALUE}).")
    private int metricsPort = 8082;

    @Option(
            names = "--repo-port",
            paramLabel = "PORT",
            description = "Port of a repo-server that runs alone (default: ${DEFAULT-VALUE}).")
    private int repoPort = 8081;

    @Option(names = "--insecure", description = "Serve the API without TLS.")
    private boolean insecure;

    @Option(
            names = "--work-dir",
            paramLabel = "DIR",
            description = "Where to keep Git clones (default: in the user's cache).")
    private @Nullable Path workDir;

    @Option(
            names = "--components",
            split = ",",
            paramLabel = "NAME",
            description = "Run only some of: ${COMPLETION-CANDIDATES}.")
    private List<Component> components = new ArrayList<>();

    @Option(names = "--repo-server", paramLabel = "HOST:PORT", description = "Use a repo-server that runs elsewhere.")
    private String repoServer = "";

    @Option(
            names = "--repo-server-key",
            paramLabel = "FILE",
            description = "The secret that a repo-server and its clients share.")
    private @Nullable Path repoServerKey;

    @Option(
            names = "--local-repos",
            split = ",",
            paramLabel = "DIR",
            description = "Folders under which file:// repositories may be read.")
    private List<Path> localRoots = new ArrayList<>();

    ServeCommand(Terminal terminal) {
        this.terminal = terminal;
        kube = new KubeOptions(terminal);
        namespace = new NamespaceOption(terminal);
    }

    @Override
    public Integer call() throws InterruptedException {
        logs.apply();
        ServeOptions options = options();
        Engine engine = Engine.start(options);
        CountDownLatch stopped = new CountDownLatch(1);
        Runtime.getRuntime()
                .addShutdownHook(new Thread(
                        () -> {
                            LOG.info("Stopping");
                            engine.close();
                            stopped.countDown();
                        },
                        "shutdown"));
        LOG.info("Plumb is running {} for namespace {}", options.components(), options.namespace());
        stopped.await();
        return Exit.OK;
    }

    private ServeOptions options() {
        Set<Component> chosen = components.isEmpty() ? EnumSet.allOf(Component.class) : EnumSet.copyOf(components);
        refuseIdleOptions(chosen);
        if (!repoServer.isEmpty()) {
            chosen.remove(Component.REPO_SERVER);
        }
        Path folder = requireNonNullElse(workDir, terminal.cacheFolder().resolve("serve"));
        return new ServeOptions(
                kube.file(),
                kube.context(),
                namespace.name(),
                address,
                port,
                metricsPort,
                repoPort,
                insecure,
                folder,
                chosen,
                repoServer,
                repoServerKey,
                List.copyOf(localRoots),
                RepoServer.Options::onPath);
    }

    private void refuseIdleOptions(Set<Component> chosen) {
        boolean remote = !repoServer.isEmpty();
        if (remote && components.contains(Component.REPO_SERVER)) {
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    "--repo-server names one elsewhere, but --components asks for a repo-server here",
                    "Leave out one of the two.");
        } else if (remote && !localRoots.isEmpty()) {
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    "--local-repos has no effect beside --repo-server",
                    "Give it to the repo-server's process.");
        } else if (!remote && repoServerKey != null && !Component.servesRepoPort(chosen)) {
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    "--repo-server-key has no effect, since this process neither uses a repo-server nor offers one",
                    "Add --repo-server HOST:PORT, or run --components repo-server without app-controller.");
        }
    }
}
