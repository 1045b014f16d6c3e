package dev.plumb.controller.appset.provider;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.tls.ServerTrust;
import java.io.IOException;
import java.security.GeneralSecurityException;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.X509TrustManager;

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
            X509TrustManager trust = insecure ? ServerTrust.anyone() : ServerTrust.only(authorities);
            connection.setSSLSocketFactory(ServerTrust.context(trust).getSocketFactory());
        } catch (GeneralSecurityException e) {
            throw new ProblemException(
                    Reason.INVALID_INPUT, "caRef holds no readable PEM certificate", "Correct it.", e);
        }
        if (insecure) {
            connection.setHostnameVerifier((name, session) -> true);
        }
    }
}
