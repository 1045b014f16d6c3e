package dev.plumb.server;

import dev.plumb.api.config.Home;
import dev.plumb.api.config.Installation;
import dev.plumb.server.http.KeyMaterial;
import dev.plumb.server.store.HomeWriter;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Chooses the certificate that the port presents. */
final class ServerCertificate {
    private ServerCertificate() {}

    /** The one in {@code argocd-server-tls}, else the one in {@code argocd-secret}. */
    static Optional<KeyMaterial> stored(Installation installation) {
        return Stream.of("argocd-server-tls", HomeWriter.SERVER_SECRET)
                .flatMap(name -> installation.secret(name).stream())
                .flatMap(secret -> in(secret.values()).stream())
                .findFirst();
    }

    /** The stored one; failing that a self-signed one, stored so that every replica and restart presents the same. */
    static KeyMaterial obtain(Home home) {
        return stored(home.installation()).orElseGet(() -> {
            String service = "argocd-server." + home.installation().namespace();
            KeyMaterial made = KeyMaterial.selfSigned(
                    List.of("localhost", "argocd-server", service, service + ".svc", service + ".svc.cluster.local"),
                    Instant.now());
            return in(new HomeWriter(home)
                            .editSecret(
                                    HomeWriter.SERVER_SECRET,
                                    values -> in(values).isPresent()
                                            ? Map.of()
                                            : Map.of("tls.crt", made.certificate(), "tls.key", made.key())))
                    .orElse(made);
        });
    }

    private static Optional<KeyMaterial> in(Map<String, String> values) {
        return Optional.of(new KeyMaterial(values.getOrDefault("tls.crt", ""), values.getOrDefault("tls.key", "")))
                .filter(found -> !found.certificate().isBlank() && !found.key().isBlank());
    }
}
