package dev.plumb.sandbox.cluster;

import java.nio.file.Path;

/** A real, throwaway Kubernetes cluster. */
public interface ControlPlane extends AutoCloseable {
    /** A self-contained kubeconfig file with an administrator's credentials. Its context's namespace is argocd. */
    Path kubeconfig();

    /** The API server's URL. */
    String server();

    /** Takes the API server away. Its data is kept. */
    void stopApiServer();

    /** Brings the API server back at the same address, and waits until it is ready. */
    void startApiServer();

    default void restartApiServer() {
        stopApiServer();
        startApiServer();
    }

    @Override
    void close();
}
