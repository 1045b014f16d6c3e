package dev.plumb.cli.registry;

import dev.plumb.api.cluster.Cluster;
import dev.plumb.api.cluster.ClusterConfig;
import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.Names;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.cli.backend.Backend;
import dev.plumb.cli.backend.BackendOptions;
import dev.plumb.cli.backend.Saving;
import dev.plumb.cli.option.KubeOptions;
import dev.plumb.cli.option.NamespaceOption;
import dev.plumb.cli.option.Pairs;
import dev.plumb.cli.rest.ServerOptions;
import dev.plumb.cli.terminal.Exit;
import dev.plumb.cli.terminal.Terminal;
import dev.plumb.controller.kube.KubeClient;
import dev.plumb.controller.kube.Kubeconfig;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "add",
        abbreviateSynopsis = true,
        description = "Register the cluster of a kubeconfig context, with a service account that this makes in it.")
final class ClusterAddCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    KubeOptions kube;

    @Mixin
    ServerOptions server;

    @Parameters(
            paramLabel = "CONTEXT",
            description = "The context of the cluster to add. --context is that of Plumb's own.")
    String context = "";

    @Option(
            names = {"-n", "--control-namespace"},
            paramLabel = "NAME",
            description = "The control namespace. Default: PLUMB_NAMESPACE, else argocd.")
    String controlNamespace = "";

    @Option(names = "--name", paramLabel = "NAME", description = "Its name. Default: the context's.")
    String name = "";

    @Option(names = "--namespace", paramLabel = "NAME", description = "Manage only this namespace of it. Repeatable.")
    List<String> namespaces = new ArrayList<>();

    @Option(
            names = "--cluster-resources",
            description = "With --namespace: manage cluster-scoped objects too, given the rights.")
    boolean clusterResources;

    @Option(names = "--project", paramLabel = "NAME", description = "The project that it is scoped to.")
    String project = "";

    @Option(names = "--label", paramLabel = "KEY=VALUE", description = "A label. Repeatable.")
    List<String> labels = new ArrayList<>();

    @Option(names = "--annotation", paramLabel = "KEY=VALUE", description = "An annotation. Repeatable.")
    List<String> annotations = new ArrayList<>();

    @Option(names = "--in-cluster", description = "It is Plumb's own cluster, to be reached at its internal address.")
    boolean inCluster;

    @Option(
            names = "--service-account",
            paramLabel = "NAME",
            description = "Use this existing account, and grant nothing.")
    String serviceAccount = "";

    @Option(
            names = "--system-namespace",
            paramLabel = "NAME",
            description = "Where the account is. Default: kube-system.")
    String systemNamespace = "kube-system";

    @Option(
            names = "--exec-command",
            paramLabel = "PROGRAM",
            description = "Have Plumb run this credential plugin, and make no account.")
    String execCommand = "";

    @Option(names = "--exec-command-args", paramLabel = "TEXT", description = "An argument for it. Repeatable.")
    List<String> execArguments = new ArrayList<>();

    @Option(names = "--exec-command-env", paramLabel = "KEY=VALUE", description = "A variable for it. Repeatable.")
    List<String> execEnvironment = new ArrayList<>();

    @Option(
            names = "--exec-command-api-version",
            paramLabel = "VERSION",
            description = "The version of ExecCredential that it speaks.")
    String execVersion = "client.authentication.k8s.io/v1beta1";

    @Option(names = "--proxy-url", paramLabel = "URL", description = "A proxy for Plumb to reach it through.")
    String proxy = "";

    @Option(names = "--upsert", description = "Change one that exists and differs.")
    boolean upsert;

    @Option(
            names = {"-y", "--yes"},
            description = "Do not ask.")
    boolean yes;

    ClusterAddCommand(Terminal terminal) {
        this.terminal = terminal;
        this.kube = new KubeOptions(terminal);
        this.server = new ServerOptions(terminal);
    }

    @Override
    public Integer call() {
        Map<String, String> labelled = Pairs.parse("--label", labels);
        Map<String, String> annotated = Pairs.parse("--annotation", annotations);
        Kubeconfig target = Kubeconfig.load(kube.file(), context);
        Optional<String> control =
                controlNamespace.isEmpty() ? new NamespaceOption(terminal).given() : Optional.of(controlNamespace);
        // Here --kubeconfig is where the new cluster's context is, so it does not set a login aside.
        try (Backend home = BackendOptions.open(
                terminal, kube, server.client(kube.context().isEmpty() ? new KubeOptions(terminal) : kube), control)) {
            String url = inCluster ? Names.IN_CLUSTER_SERVER : target.server();
            // Fails now, before anything is granted, also where Plumb's own side is out of reach.
            home.registry().clusters().forEach(known -> refuseOtherRights(known, url));
            if (!yes && execCommand.isEmpty() && serviceAccount.isEmpty() && !terminal.confirms(question(target))) {
                terminal.err().println("Nothing was added.");
                return Exit.DIFFERENT;
            }
            String config = Json.compact(Binder.write(credentials(target)));
            home.registry()
                    .addCluster(
                            new Cluster(
                                    "",
                                    url,
                                    name.isEmpty() ? context : name,
                                    namespaces,
                                    clusterResources,
                                    project,
                                    labelled,
                                    annotated,
                                    config),
                            new Saving(upsert, true));
            terminal.out().println("Cluster " + url + " added");
            return Exit.OK;
        }
    }

    private void refuseOtherRights(ObjectNode known, String url) {
        Set<String> managed = Set.copyOf(Binder.readList(known.path("namespaces"), String.class));
        // Plumb's own cluster is listed, with no namespaces, even where it has not been added.
        boolean builtIn = url.equals(Names.IN_CLUSTER_SERVER) && managed.isEmpty();
        if (!upsert
                && !builtIn
                && Json.text(known, "server").equals(Cluster.normalizeServer(url))
                && !managed.equals(Set.copyOf(namespaces))) {
            throw new ProblemException(
                    Reason.ALREADY_EXISTS,
                    "cluster " + url + " is registered already, for "
                            + (managed.isEmpty() ? "all namespaces" : new TreeSet<>(managed)),
                    "Add --upsert to change it.");
        }
    }

    private String question(Kubeconfig target) {
        return "Give service account " + systemNamespace + "/" + ManagerAccount.NAME + " every right in "
                + (namespaces.isEmpty() ? "" : namespaces + " of ") + target.server() + "?";
    }

    private ClusterConfig credentials(Kubeconfig target) {
        if (!execCommand.isEmpty()) {
            var exec = new ClusterConfig.Exec(
                    execCommand, execArguments, Pairs.parse("--exec-command-env", execEnvironment), execVersion, "");
            return new ClusterConfig("", "", "", target.trust(), null, exec, proxy, false);
        }
        try (KubeClient client = KubeClient.connect(target)) {
            var account = new ManagerAccount(
                    client,
                    new ObjectName(systemNamespace, serviceAccount.isEmpty() ? ManagerAccount.NAME : serviceAccount));
            if (serviceAccount.isEmpty()) {
                account.install(namespaces);
            }
            return new ClusterConfig("", "", account.token(), target.trust(), null, null, proxy, false);
        }
    }
}
