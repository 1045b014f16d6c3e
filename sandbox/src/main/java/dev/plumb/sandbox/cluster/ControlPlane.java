package dev.plumb.sandbox.cluster;

import dev.plumb.api.json.Json;
import dev.plumb.api.yaml.Yaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Base64;
import javax.net.ssl.SSLContext;
import tools.jackson.databind.JsonNode;

/** A real, throwaway Kubernetes cluster. */
public interface ControlPlane extends AutoCloseable {
    /** A self-contained kubeconfig file with an administrator's credentials. Its context's namespace is argocd. */
    Path kubeconfig();

    /** The API server's URL. */
    String server();

    /** Trusts the authority that the kubeconfig names, and no other. */
    default SSLContext trust() throws IOException, GeneralSecurityException {
        JsonNode cluster = Yaml.read(Files.readString(kubeconfig()), "the sandbox's kubeconfig")
                .at("/clusters/0/cluster");
        return Credentials.trusting(Base64.getDecoder().decode(Json.text(cluster, "certificate-authority-data")));
    }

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
