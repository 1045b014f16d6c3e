package dev.plumb.sandbox.cluster;

import java.nio.file.Path;

/** Starts control planes from local programs. Their data, credentials and logs go in the folder given. */
public final class ControlPlanes {
    private ControlPlanes() {}

    /** etcd, kube-apiserver, kube-controller-manager and a {@link StandInNode}. */
    public static ControlPlane start(Path folder) {
        return LocalControlPlane.start(folder, LocalControlPlane.Extent.WHOLE);
    }

    /** etcd and kube-apiserver alone: nothing rolls out, nothing is garbage-collected, and no Namespace ever goes. */
    public static ControlPlane startApiServerOnly(Path folder) {
        return LocalControlPlane.start(folder, LocalControlPlane.Extent.API_SERVER);
    }
}
