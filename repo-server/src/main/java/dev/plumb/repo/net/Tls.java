package dev.plumb.repo.net;

import dev.plumb.api.config.Settings;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.tls.ServerTrust;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.util.List;
import java.util.Map;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import okhttp3.OkHttpClient;

/** Sets up one host's TLS: whom to trust, and which certificate to show. */
final class Tls {
    private static final char[] NO_PASSWORD = {};

    private Tls() {}

    static void configure(OkHttpClient.Builder client, Access access, String host, KeyManager[] identity) {
        try {
            boolean unchecked = access.repository().insecure();
            X509TrustManager trust = unchecked ? ServerTrust.anyone() : rootsFor(access, host);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(identity, new TrustManager[] {trust}, null);
            client.sslSocketFactory(context.getSocketFactory(), trust);
            if (unchecked) {
                client.hostnameVerifier((name, session) -> true);
            }
        } catch (GeneralSecurityException | IOException e) {
            throw access.failure(Reason.INTERNAL, "cannot set up TLS: " + e.getMessage(), "");
        }
    }

    /** The repository's client certificate, if it has one. */
    static KeyManager[] identity(Access access) {
        String certificate = access.repository().get("tlsClientCertData");
        String key = access.repository().get("tlsClientCertKey");
        if (certificate.isEmpty() && key.isEmpty()) {
            return new KeyManager[0];
        }
        List<Certificate> chain = Pem.certificates(certificate);
        if (chain.isEmpty()) {
            throw access.invalid("tlsClientCertData", "holds no PEM certificate");
        }
        PrivateKey privateKey = Pem.privateKey(key)
                .orElseThrow(() -> access.invalid("tlsClientCertKey", "holds no unencrypted PEM private key"));
        try {
            KeyStore store = emptyStore();
            store.setKeyEntry("client", privateKey, NO_PASSWORD, chain.toArray(Certificate[]::new));
            KeyManagerFactory managers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            managers.init(store, NO_PASSWORD);
            return managers.getKeyManagers();
        } catch (GeneralSecurityException | IOException e) {
            throw access.invalid("tlsClientCertData", "cannot be used: " + e.getMessage());
        }
    }

    private static X509TrustManager rootsFor(Access access, String host) throws GeneralSecurityException, IOException {
        TrustManagerFactory managers = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        String bundle = access.trustedRoots().get(host);
        managers.init(bundle == null ? null : roots(host, bundle));
        return (X509TrustManager) managers.getTrustManagers()[0];
    }

    private static KeyStore roots(String host, String bundle) throws GeneralSecurityException, IOException {
        KeyStore store = emptyStore();
        for (Certificate root : Pem.certificates(bundle)) {
            store.setCertificateEntry("root-" + store.size(), root);
        }
        if (store.size() == 0) {
            throw new Settings(Access.TLS_CONFIG_MAP, Map.of()).invalid(host, "holds no readable PEM certificate");
        }
        return store;
    }

    private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        return store;
    }
}
