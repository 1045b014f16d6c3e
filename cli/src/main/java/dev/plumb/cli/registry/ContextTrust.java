package dev.plumb.cli.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.plumb.api.cluster.ClusterConfig;
import dev.plumb.cli.option.InputFiles;
import io.fabric8.kubernetes.client.Config;
import java.nio.file.Path;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** How a kubeconfig context recognises its API server, without the context's own credentials. */
final class ContextTrust {
    private ContextTrust() {}

    static ClusterConfig.Tls of(@Nullable Path file, String context) {
        Config config = file == null ? Config.autoConfigure(context) : Config.fromKubeconfig(context, file.toFile());
        String authority = config.getCaCertFile() == null || config.getCaCertData() != null
                ? requireNonNullElse(config.getCaCertData(), "")
                : Base64.getEncoder()
                        .encodeToString(
                                InputFiles.text(Path.of(config.getCaCertFile())).getBytes(UTF_8));
        return new ClusterConfig.Tls(
                config.isTrustCerts(), requireNonNullElse(config.getTlsServerName(), ""), authority, "", "");
    }
}
