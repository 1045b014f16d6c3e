package dev.plumb.api.tls;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/** The ways to trust a server other than by the system's authorities. */
public final class ServerTrust {
    private ServerTrust() {}

    /** Accepts every certificate. A client that checks host names by itself must be told not to. */
    public static X509TrustManager anyone() {
        return new AnyCertificate();
    }

    /** Accepts what these PEM certificates have signed, and nothing else. */
    public static X509TrustManager only(String pem) throws GeneralSecurityException, IOException {
        KeyStore roots = KeyStore.getInstance("JKS");
        roots.load(null, null);
        for (Certificate root : CertificateFactory.getInstance("X.509")
                .generateCertificates(new ByteArrayInputStream(pem.getBytes(UTF_8)))) {
            roots.setCertificateEntry("root-" + roots.size(), root);
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(roots);
        return (X509TrustManager) factory.getTrustManagers()[0];
    }

    /** For a client that shows no certificate of its own. */
    public static SSLContext context(X509TrustManager trust) {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, new TrustManager[] {trust}, null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every Java platform has TLS", e);
        }
    }
}
