package dev.plumb.cli.webservice;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.cluster.Selection;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.cli.option.KubeOptions;
import dev.plumb.cli.option.OutputOption;
import dev.plumb.cli.terminal.Exit;
import dev.plumb.cli.terminal.Terminal;
import dev.plumb.controller.kube.KubeClient;
import dev.plumb.controller.kube.Kubeconfig;
import dev.plumb.controller.webservice.WebServiceReconciler;
import dev.plumb.controller.webservice.WebServiceReconciler.Mode;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "reconcile", description = "Run one pass over the WebServices, and report each decision.")
final class ReconcileCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    final KubeOptions cluster;

    @Mixin
    final OutputOption output;

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAME",
            description = "Only this namespace. Default: all.")
    String namespace = "";

    @Option(names = "--dry-run", description = "Report what would be done, and change nothing.")
    boolean dryRun;

    ReconcileCommand(Terminal terminal) {
        this.terminal = terminal;
        this.cluster = new KubeOptions(terminal);
        this.output = new OutputOption(terminal);
    }

    @Override
    public Integer call() {
        var report = new ReconcileReport();
        try (KubeClient kube = KubeClient.connect(Kubeconfig.load(cluster.file(), cluster.context()));
                var reconciler = new WebServiceReconciler(kube, dryRun ? Mode.DRY_RUN : Mode.WRITE)) {
            for (ObjectName name : names(kube)) {
                try {
                    reconciler.reconcile(name).ifPresent(report::add);
                } catch (ProblemException e) {
                    report.addFailure(name, e.problem());
                    terminal.error(e.problem().about("WebService " + name).text());
                }
            }
        }
        output.print(report.json(), () -> report.print(terminal));
        return report.hasFailures() ? Exit.ERROR : Exit.OK;
    }

    private List<ObjectName> names(KubeClient kube) {
        if (kube.findType(ApiType.WEB_SERVICE.groupKind(), "").isEmpty()) {
            throw new ProblemException(
                    Reason.FAILED_PRECONDITION,
                    "the cluster at " + kube.server() + " has no WebService CRD",
                    "Install it with: kubectl apply --server-side -f manifests/crds");
        }
        return kube.list(ApiType.WEB_SERVICE, Selection.in(namespace)).stream()
                .map(ObjectName::of)
                .sorted()
                .toList();
    }
}
