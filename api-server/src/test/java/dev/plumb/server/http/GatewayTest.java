package dev.plumb.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.plumb.api.config.Installation;
import dev.plumb.api.json.Json;
import java.io.ByteArrayInputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.time.Instant;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;

class GatewayTest {
    private static final Installation ONE_MEGABYTE = Installation.of("argocd", List.of(Json.parse("""
            {"kind": "ConfigMap", "metadata": {"name": "argocd-cm"}, "data": {"plumb.api.maxRequestSizeMB": "1"}}""")));
    private static final Mount ECHO =
            exchange -> exchange.sendText(200, exchange.path() + " " + exchange.body().length);

    @Test
    void refusesABodyOverTheLimitByNameWhetherOrNotItsLengthIsAnnounced() throws Exception {
        byte[] large = new byte[(1 << 20) + 1];
        try (Gateway gateway = gateway(null)) {
            HttpClient client =
                    HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
            String url = "http://127.0.0.1:" + gateway.port() + "/root/a";
            for (var body : List.of(
                    HttpRequest.BodyPublishers.ofByteArray(large),
                    HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(large)))) {
                var refused = post(client, url, body);
                assertThat(refused.statusCode()).isEqualTo(413);
                assertThat(refused.body()).contains("plumb.api.maxRequestSizeMB");
            }
            assertThat(post(client, url, HttpRequest.BodyPublishers.ofByteArray(large, 0, 1 << 20))
                            .body())
                    .isEqualTo("/a 1048576");
        }
    }

    @Test
    void presentsItsOwnCertificateAndThenARenewedOne() throws Exception {
        KeyMaterial first = KeyMaterial.selfSigned(List.of("localhost"), Instant.now());
        KeyMaterial second = KeyMaterial.selfSigned(List.of("localhost"), Instant.now());
        try (Gateway gateway = gateway(first)) {
            String url = "https://127.0.0.1:" + gateway.port() + "/a";
            assertThat(post(trusting(first), url, HttpRequest.BodyPublishers.noBody())
                            .body())
                    .isEqualTo("/a 0");
            gateway.present(second);
            await().ignoreExceptions()
                    .until(() -> post(trusting(second), url, HttpRequest.BodyPublishers.noBody())
                                    .statusCode()
                            == 200);
        }
    }

    private static Gateway gateway(KeyMaterial tls) {
        return new Gateway(new Gateway.Endpoint("127.0.0.1", 0, "/root", tls), () -> ONE_MEGABYTE, exchange -> ECHO);
    }

    private static HttpResponse<String> post(HttpClient client, String url, HttpRequest.BodyPublisher body)
            throws Exception {
        return client.send(
                HttpRequest.newBuilder(URI.create(url)).POST(body).build(), HttpResponse.BodyHandlers.ofString());
    }

    private static HttpClient trusting(KeyMaterial tls) throws Exception {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        store.setCertificateEntry(
                "server",
                CertificateFactory.getInstance("X.509")
                        .generateCertificate(
                                new ByteArrayInputStream(tls.certificate().getBytes(UTF_8))));
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return HttpClient.newBuilder().sslContext(context).build();
    }
}
