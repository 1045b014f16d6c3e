package dev.plumb.sandbox.cluster;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.sandbox.program.Program;
import dev.plumb.sandbox.program.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Where tests get their clusters. Only they have Testcontainers on the class path. */
public enum ClusterKind {
    LOCAL,
    K3S;

    /** As {@code -Dcluster} says; else local programs; else, where those cannot be had and Docker answers, k3s. */
    public static ClusterKind chosen() {
        return choose(
                System.getProperty("cluster", ""),
                ClusterKind::programsCanBeHad,
                () -> K3sControlPlane.dockerAnswers());
    }

    /** See {@link ControlPlanes#start(Path, Consumer)}. */
    @CanIgnoreReturnValue
    public ControlPlane start(Path folder, Consumer<ControlPlane> prepare) {
        return this == LOCAL ? ControlPlanes.start(folder, prepare) : K3sControlPlane.start(folder, prepare);
    }

    public ControlPlane startApiServerOnly(Path folder) {
        return this == LOCAL ? ControlPlanes.startApiServerOnly(folder) : K3sControlPlane.startApiServerOnly(folder);
    }

    // With neither at hand the choice is local, whose failure says what to install.
    static ClusterKind choose(String setting, BooleanSupplier programs, BooleanSupplier docker) {
        return switch (setting) {
            case "local" -> LOCAL;
            case "k3s" -> K3S;
            case "" -> programs.getAsBoolean() || !docker.getAsBoolean() ? LOCAL : K3S;
            default ->
                throw new ProblemException(
                        Reason.INVALID_INPUT,
                        "-Dcluster=" + setting + " names no kind of cluster",
                        "Use local or k3s.");
        };
    }

    private static boolean programsCanBeHad() {
        try {
            return Stream.of(Program.ETCD, Program.KUBE_APISERVER, Program.KUBE_CONTROLLER_MANAGER)
                    .map(Programs::find)
                    .allMatch(Files::isExecutable);
        } catch (ProblemException e) {
            return false;
        }
    }
}
