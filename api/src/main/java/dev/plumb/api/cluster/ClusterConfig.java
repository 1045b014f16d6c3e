package dev.plumb.api.cluster;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How to reach a cluster and prove who is asking: the {@code config} key of its Secret. */
public record ClusterConfig(
        String username,
        String password,
        String bearerToken,
        Tls tlsClientConfig,
        @Nullable Aws awsAuthConfig,
        @Nullable Exec execProviderConfig,
        String proxyUrl,
        boolean disableCompression) {

    /** The three data fields hold PEM text in base64, as in a kubeconfig. */
    public record Tls(boolean insecure, String serverName, String caData, String certData, String keyData) {
        @Override
        public String toString() {
            return "Tls[hidden]";
        }
    }

    public record Aws(String clusterName, String roleARN, String profile) {}

    public record Exec(
            String command, List<String> args, Map<String, String> env, String apiVersion, String installHint) {
        @Override
        public String toString() {
            return "Exec[" + command + "]";
        }
    }

    /** Every value that must not appear in a message. */
    public List<String> secrets() {
        Stream<String> environment =
                execProviderConfig == null ? Stream.empty() : execProviderConfig.env().values().stream();
        return Stream.concat(Stream.of(password, bearerToken, tlsClientConfig.keyData()), environment)
                .filter(value -> !value.isEmpty())
                .toList();
    }

    @Override
    public String toString() {
        return "ClusterConfig[hidden]";
    }
}
