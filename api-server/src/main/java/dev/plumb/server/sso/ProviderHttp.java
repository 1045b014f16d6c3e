package dev.plumb.server.sso;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plumb.api.json.Json;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import tools.jackson.databind.JsonNode;

/** Requests to an identity provider. Redirects are not followed, so that credentials go to no other host. */
final class ProviderHttp {
    private static final Duration TIME_LIMIT = Duration.ofSeconds(20);

    private final HttpClient client;

    /** @param rootCa PEM certificates to trust in place of the system's, or "" */
    ProviderHttp(String rootCa) {
        HttpClient.Builder builder =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(TIME_LIMIT);
        client = (rootCa.isBlank() ? builder : builder.sslContext(trusting(rootCa))).build();
    }

    static HttpRequest.Builder request(String url) {
        try {
            return HttpRequest.newBuilder(URI.create(url)).timeout(TIME_LIMIT);
        } catch (IllegalArgumentException e) {
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    "\"" + url + "\" is not an address of an identity provider",
                    "Check the issuer in argocd-cm.",
                    e);
        }
    }

    HttpResponse<byte[]> send(HttpRequest request) {
        try {
            return client.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray())
                    .orTimeout(TIME_LIMIT.toSeconds(), TimeUnit.SECONDS)
                    .join();
        } catch (CompletionException e) {
            throw new ProblemException(
                    Reason.UNAVAILABLE,
                    "the identity provider at " + request.uri().getAuthority() + " cannot be reached: " + e.getCause(),
                    "Check that it runs, and that its certificate is trusted or given as rootCA.",
                    e);
        }
    }

    JsonNode json(HttpRequest.Builder builder) {
        HttpRequest request = builder.header("Accept", "application/json").build();
        HttpResponse<byte[]> reply = send(request);
        if (reply.statusCode() != 200) {
            // Only the standard code is passed on: a provider's own words may repeat what it was sent.
            Matcher code =
                    Pattern.compile("\"error\"\\s*:\\s*\"([a-z_]{1,40})\"").matcher(new String(reply.body(), UTF_8));
            throw new ProblemException(
                    Reason.FAILED_PRECONDITION,
                    "the identity provider answered " + request.uri().getPath() + " with " + reply.statusCode()
                            + (code.find() ? " " + code.group(1) : ""),
                    "Check the issuer, clientID and clientSecret in argocd-cm.");
        }
        return Json.parse(reply.body());
    }

    private static SSLContext trusting(String pem) {
        try {
            KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
            store.load(null, null);
            byte[] text = pem.strip().replaceAll("\\R+", "\n").getBytes(UTF_8);
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(new ByteArrayInputStream(text))) {
                store.setCertificateEntry("root" + store.size(), certificate);
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(store);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context;
        } catch (GeneralSecurityException | IOException e) {
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    "the identity provider's root certificate cannot be read",
                    "Give it as PEM text.",
                    e);
        }
    }
}
