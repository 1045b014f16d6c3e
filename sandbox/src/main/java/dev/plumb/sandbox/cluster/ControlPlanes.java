package dev.plumb.sandbox.cluster;

import java.nio.file.Path;
import java.util.function.Consumer;

/** Starts control planes from local programs. Their data, credentials and logs go in the folder given. */
public final class ControlPlanes {
    private ControlPlanes() {}

    /** etcd, kube-apiserver, kube-controller-manager and a {@link StandInNode}. */
    public static ControlPlane start(Path folder) {
        return start(folder, plane -> {});
    }

    /**
     * The same, with a step between the API server's start and the controllers'. The garbage collector knows the CRDs
     * that are installed there at once; later ones it learns of within 30 seconds.
     */
    public static ControlPlane start(Path folder, Consumer<ControlPlane> prepare) {
        return LocalControlPlane.start(folder, plane -> {
            prepare.accept(plane);
            plane.startControllers();
        });
    }

    /** etcd and kube-apiserver alone: nothing rolls out, nothing is garbage-collected, and no Namespace ever goes. */
    public static ControlPlane startApiServerOnly(Path folder) {
        return LocalControlPlane.start(folder, plane -> {});
    }
}
