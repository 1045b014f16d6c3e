package dev.plumb.controller.appset.provider;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;

/**
 * Whose certificates a host may show.
 *
 * @param authorities PEM certificates that replace the system's, or ""
 */
public record Trust(boolean insecure, String authorities) {
    public static final Trust SYSTEM = new Trust(false, "");

    public Trust withAuthorities(String pem) {
        return new Trust(insecure, pem);
    }

    void applyTo(HttpsURLConnection connection) throws IOException {
        if (equals(SYSTEM)) {
            return;
        }
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, insecure ? SSLUtils.trustManagers(null, null, true, null, null) : managers(), null);
            connection.setSSLSocketFactory(context.getSocketFactory());
        } catch (GeneralSecurityException e) {
            throw new ProblemException(
                    Reason.INVALID_INPUT, "caRef holds no readable PEM certificate", "Correct it.", e);
        }
        if (insecure) {
            connection.setHostnameVerifier((name, session) -> true);
        }
    }

    private TrustManager[] managers() throws GeneralSecurityException, IOException {
        KeyStore roots = KeyStore.getInstance("JKS");
        roots.load(null, null);
        for (Certificate root : CertificateFactory.getInstance("X.509")
                .generateCertificates(new ByteArrayInputStream(authorities.getBytes(UTF_8)))) {
            roots.setCertificateEntry("root-" + roots.size(), root);
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(roots);
        return factory.getTrustManagers();
    }
}
