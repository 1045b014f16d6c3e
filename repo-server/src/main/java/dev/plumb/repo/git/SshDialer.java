package dev.plumb.repo.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.repo.net.Access;
import dev.plumb.repo.net.NetworkFaults;
import dev.plumb.repo.net.ProxyRoute;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.util.Locale;
import java.util.Optional;
import org.apache.sshd.common.NamedResource;
import org.apache.sshd.common.util.security.SecurityUtils;
import org.eclipse.jgit.transport.SshTransport;
import org.eclipse.jgit.transport.URIish;
import org.eclipse.jgit.transport.sshd.ProxyData;
import org.eclipse.jgit.transport.sshd.SshdSessionFactory;
import org.eclipse.jgit.transport.sshd.SshdSessionFactoryBuilder;

/** Connects one transport over SSH with the repository's key alone: no agent, and nothing from a home folder. */
final class SshDialer implements AutoCloseable {
    private final Access access;
    private final KnownHosts knownHosts;
    private final SshdSessionFactory sessions;

    SshDialer(Access access, SshTransport transport, Path emptyHome) {
        this.access = access;
        URIish uri = transport.getURI();
        String host = uri.getHost().toLowerCase(Locale.ROOT);
        int port = uri.getPort() > 0 ? uri.getPort() : 22;
        Iterable<KeyPair> keys = keys(access);
        Optional<ProxyRoute> proxy = ProxyRoute.ofSecret(access, host, port);
        knownHosts = new KnownHosts(access, host, port);
        sessions = new SshdSessionFactoryBuilder()
                .setHomeDirectory(emptyHome.toFile())
                .setSshDirectory(emptyHome.toFile())
                .setConfigStoreFactory((home, file, user) -> null)
                .setConnectorFactory(null)
                .setPreferredAuthentications("publickey")
                .setDefaultKeysProvider(folder -> keys)
                .setServerKeyDatabase((home, folder) -> knownHosts)
                .setProxyDataFactory(address -> proxy.map(SshDialer::describe).orElse(null))
                .build(null);
        transport.setSshSessionFactory(sessions);
        transport.setTimeout((int) Math.max(1, access.idleLimit().toSeconds()));
    }

    ProblemException explain(Exception failure) {
        if (knownHosts.refusal().isPresent()) {
            return knownHosts.refusal().get();
        }
        String message = requireNonNullElse(failure.getMessage(), "");
        return message.contains("Cannot log in")
                ? access.failure(
                        Reason.UNAUTHENTICATED,
                        "authentication failed: the host refused the SSH key",
                        "Give the key in Secret " + access.repository().secretName() + " access to the repository.")
                : NetworkFaults.explain(access, failure);
    }

    @Override
    public void close() {
        sessions.close();
    }

    private static ProxyData describe(ProxyRoute route) {
        return route.username().isEmpty()
                ? new ProxyData(route.proxy())
                : new ProxyData(
                        route.proxy(), route.username(), route.password().toCharArray());
    }

    private static Iterable<KeyPair> keys(Access access) {
        String text = access.repository().sshPrivateKey();
        if (text.isEmpty()) {
            throw access.failure(
                    Reason.UNAUTHENTICATED,
                    "authentication required: an SSH URL needs an sshPrivateKey",
                    "Add a key that this project may use, with plumb repo add.");
        }
        try {
            Iterable<KeyPair> keys = SecurityUtils.loadKeyPairIdentities(
                    null, NamedResource.ofName("sshPrivateKey"), new ByteArrayInputStream(text.getBytes(UTF_8)), null);
            if (keys != null) {
                return keys;
            }
        } catch (IOException | GeneralSecurityException | RuntimeException e) {
            // The parser's message may quote the key.
        }
        throw access.invalid("sshPrivateKey", "is not an OpenSSH or PEM private key without a passphrase");
    }
}
