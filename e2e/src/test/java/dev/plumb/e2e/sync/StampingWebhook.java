package dev.plumb.e2e.sync;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.json.Json;
import dev.plumb.e2e.Docs;
import dev.plumb.e2e.LabCluster;
import dev.plumb.e2e.Probe;
import dev.plumb.e2e.Scene;
import dev.plumb.e2e.Wait;
import dev.plumb.sandbox.process.Folders;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import tools.jackson.databind.node.ObjectNode;

/** An admission webhook on loopback that puts a new label value and one more variable on a Deployment at every write. */
final class StampingWebhook {
    private static final String PASSWORD = "throwaway";
    private static final String PATCH = """
            [{"op": "add", "path": "/spec/template/metadata/labels/admitted", "value": "%1$s"},
             {"op": "add", "path": "/spec/template/spec/containers/0/env/-", "value": {"name": "AT_%1$s"}}]""";

    private StampingWebhook() {}

    /** Returns once the API server calls it for the scene's namespace. Each Deployment there must have an env list. */
    static void install(Scene scene) throws IOException, GeneralSecurityException, InterruptedException {
        KeyStore keys = selfSigned(Folders.create(scene.folder()).resolve("webhook.p12"));
        KeyManagerFactory managers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        managers.init(keys, PASSWORD.toCharArray());
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(managers.getKeyManagers(), null, null);
        HttpsServer server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(tls));
        server.createContext("/", StampingWebhook::admit);
        // The API server may open a spare connection and send nothing, which would hold the server's only thread.
        server.setExecutor(exchange -> new Thread(exchange, "webhook").start());
        server.start();
        scene.closeLater(() -> server.stop(0));
        String pem = "-----BEGIN CERTIFICATE-----\n"
                + Base64.getMimeEncoder()
                        .encodeToString(keys.getCertificate("webhook").getEncoded())
                + "\n-----END CERTIFICATE-----\n";
        Probe registration = scene.apply(
                Docs.resource("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", scene.name())
                        .with("""
                webhooks:
                - name: stamp.example.com
                  clientConfig: {url: "https://127.0.0.1:%d/", caBundle: "%s"}
                  sideEffects: None
                  admissionReviewVersions: [v1]
                  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: "%s"}}
                  rules: [{apiGroups: [apps], apiVersions: [v1], resources: [deployments], operations: [CREATE, UPDATE]}]
                """.formatted(server.getAddress().getPort(), base64(pem), scene.name())));
        scene.closeLater(() -> registration.delete());
        ObjectNode trial = Docs.deployment("trial")
                .in(scene.name())
                .set("spec.template.spec.containers.0.env", List.of(Map.of("name", "A")))
                .get();
        Wait.until("the webhook to be called", () -> scene.kube()
                .create(ApiType.DEPLOYMENT, trial, LabCluster.SOMEONE.asDryRun())
                .toString()
                .contains("admitted"));
    }

    private static KeyStore selfSigned(Path file) throws IOException, GeneralSecurityException, InterruptedException {
        Process keytool = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-alias",
                        "webhook",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=webhook",
                        "-ext",
                        "san=ip:127.0.0.1",
                        "-storepass",
                        PASSWORD,
                        "-keystore",
                        file.toString())
                .start();
        assertThat(keytool.waitFor()).isZero();
        return KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
    }

    private static void admit(HttpExchange exchange) throws IOException {
        ObjectNode review = Json.parseObject(exchange.getRequestBody().readAllBytes());
        review.putObject("response")
                .put("uid", Json.text(review, "request", "uid"))
                .put("allowed", true)
                .put("patchType", "JSONPatch")
                .put("patch", base64(PATCH.formatted(UUID.randomUUID())));
        byte[] body = Json.bytes(review.without("request"));
        exchange.getResponseHeaders().set("Content-Type", "application/json");
        exchange.sendResponseHeaders(200, body.length);
        try (exchange) {
            exchange.getResponseBody().write(body);
        }
    }

    private static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.UTF_8));
    }
}
