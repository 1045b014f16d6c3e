package dev.plumb.cli.rest;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.repository.RepoUrls;
import dev.plumb.api.tls.ServerTrust;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLPeerUnverifiedException;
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
            X509TrustManager trust = login.insecure() ? ServerTrust.anyone() : ServerTrust.only(login.certificates());
            if (login.insecure()) {
                builder.hostnameVerifier((host, session) -> true);
            }
            return builder.sslSocketFactory(ServerTrust.context(trust).getSocketFactory(), trust)
                    .build();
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
}
