package dev.plumb.server;

import dev.plumb.api.cluster.Subscription;
import dev.plumb.api.config.Home;
import dev.plumb.server.auth.FirstStart;
import dev.plumb.server.http.Gateway;
import dev.plumb.server.http.KeyMaterial;
import dev.plumb.server.rbac.Permissions;
import dev.plumb.server.route.Backend;
import java.time.Clock;
import java.util.concurrent.atomic.AtomicReference;

/** The main port: webhooks, REST, gRPC, sign-in and the web UI. */
public final class ApiServer implements AutoCloseable {
    public enum Transport {
        TLS,
        PLAIN_TEXT
    }

    /** @param port 0 picks a free one */
    public record Options(String address, int port, Transport transport) {}

    private final Mounts mounts;
    private final Gateway gateway;
    private final FirstStart firstStart;
    private final Subscription policies;
    private final Subscription certificates;

    private ApiServer(Options options, Backend backend) {
        Home home = backend.home();
        KeyMaterial tls = options.transport() == Transport.TLS ? ServerCertificate.obtain(home) : null;
        String root = ("/" + home.installation().parameters().text("server.rootpath"))
                .replaceAll("/+", "/")
                .replaceAll("/$", "");
        Permissions permissions = new Permissions(home::installation);
        mounts = new Mounts(backend, permissions, Clock.systemUTC());
        gateway = new Gateway(
                new Gateway.Endpoint(options.address(), options.port(), root, tls), home::installation, mounts::choose);
        policies = home.onChange(installation -> permissions.refresh());
        firstStart = new FirstStart(home);
        certificates = tls == null ? () -> {} : followCertificate(home, tls, gateway);
    }

    /** Returns once the port is open. */
    public static ApiServer start(Options options, Backend backend) {
        return new ApiServer(options, backend);
    }

    public int port() {
        return gateway.port();
    }

    @Override
    public void close() {
        certificates.close();
        policies.close();
        firstStart.close();
        gateway.close();
        mounts.close();
    }

    private static Subscription followCertificate(Home home, KeyMaterial first, Gateway gateway) {
        AtomicReference<KeyMaterial> presented = new AtomicReference<>(first);
        return home.onChange(installation -> ServerCertificate.stored(installation)
                .filter(next -> !next.equals(presented.getAndSet(next)))
                .ifPresent(gateway::present));
    }
}
