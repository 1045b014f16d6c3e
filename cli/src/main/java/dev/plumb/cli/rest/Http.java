package dev.plumb.cli.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.repository.RepoUrls;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;

/** HTTP clients that trust what a login trusts, and their failures as problems. */
final class Http {
    private Http() {}

    /** It follows no redirect, which could carry a password elsewhere. */
    static OkHttpClient client(Login login) {
        var builder = new OkHttpClient.Builder()
                .protocols(List.of(Protocol.HTTP_1_1))
                .followRedirects(false)
                .readTimeout(Duration.ofMinutes(3));
        if (!login.insecure() && login.certificates().isEmpty()) {
            return builder.build();
        }
        try {
            X509TrustManager trust = login.insecure() ? new TrustAnyone() : trusting(login.certificates());
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, new TrustManager[] {trust}, null);
            if (login.insecure()) {
                builder.hostnameVerifier((host, session) -> true);
            }
            return builder.sslSocketFactory(context.getSocketFactory(), trust).build();
        } catch (GeneralSecurityException | IOException e) {
            throw new ProblemException(
                    Reason.INVALID_INPUT, "--server-crt holds no usable certificate", "Give a file in PEM format.", e);
        }
    }

    static HttpUrl url(String text) {
        HttpUrl url = HttpUrl.parse(text);
        if (url == null) {
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    RepoUrls.display(text) + " is not a web address",
                    "Write it as HOST[:PORT] or as a URL.");
        }
        return url;
    }

    static ProblemException unreachable(String address, IOException cause) {
        if (cause instanceof SSLPeerUnverifiedException
                || (cause instanceof SSLHandshakeException && cause.getCause() instanceof GeneralSecurityException)) {
            return new ProblemException(
                    Reason.FAILED_PRECONDITION,
                    address + ": its certificate is not trusted, or is for another name",
                    "Pass the certificate with --server-crt, or go without the check with --insecure.",
                    cause);
        }
        String remedy = cause instanceof SSLException
                ? "If it runs without TLS, add --plaintext."
                : "Check its address and that it is running.";
        return new ProblemException(
                Reason.UNAVAILABLE, address + " cannot be reached: " + cause.getMessage(), remedy, cause);
    }

    static void close(OkHttpClient client) {
        client.dispatcher().cancelAll();
        client.connectionPool().evictAll();
    }

    private static X509TrustManager trusting(String pem) throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        for (Certificate certificate : CertificateFactory.getInstance("X.509")
                .generateCertificates(new ByteArrayInputStream(pem.getBytes(UTF_8)))) {
            store.setCertificateEntry(Integer.toString(store.size()), certificate);
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(store);
        return (X509TrustManager) factory.getTrustManagers()[0];
    }

    /** What --insecure asks for. */
    private static final class TrustAnyone implements X509TrustManager {
        @Override
        public void checkClientTrusted(X509Certificate[] chain, String authType) {}

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String authType) {}

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
