package dev.plumb.e2e.speed;

import dev.plumb.e2e.Doc;
import dev.plumb.e2e.Lab;
import dev.plumb.e2e.LabCluster;
import dev.plumb.e2e.LabEngine;
import dev.plumb.sandbox.process.Ports;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** This checkout, through its launcher and on its defaults. */
final class Plumb extends Contender {
    Plumb(LabCluster cluster, Path folder) {
        super(cluster, folder);
    }

    @Override
    void start() {
        int metricsPort = Ports.free();
        run(
                "plumb",
                List.of(
                        Lab.home().resolve("bin/plumb"),
                        "serve",
                        "--insecure",
                        "--kubeconfig=" + cluster.kubeconfig(),
                        "--namespace=" + Lab.NAMESPACE,
                        "--address=" + Ports.LOOPBACK,
                        "--port=" + port,
                        "--metrics-port=" + metricsPort,
                        "--work-dir=" + folder.resolve("work")),
                Map.of(),
                () -> LabEngine.isReady(metricsPort));
    }

    @Override
    Doc tuned(Doc application) {
        return application;
    }
}
