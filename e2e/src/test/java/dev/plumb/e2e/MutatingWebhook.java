package dev.plumb.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.json.Json;
import dev.plumb.api.yaml.Yaml;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;
import tools.jackson.databind.node.ObjectNode;

/** An admission webhook on loopback that changes the Deployments of a scene's namespace. */
public final class MutatingWebhook {
    private MutatingWebhook() {}

    /**
     * Returns once the API server calls it.
     *
     * @param operations CREATE, or CREATE and UPDATE with a comma between them
     * @param patch asked at each write for a JSON Patch, written in YAML
     */
    public static void install(Scene scene, String operations, Supplier<String> patch) throws IOException {
        HeldCertificate certificate = new HeldCertificate.Builder()
                .addSubjectAlternativeName("127.0.0.1")
                .build();
        HttpsServer server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(new HandshakeCertificates.Builder()
                .heldCertificate(certificate)
                .build()
                .sslContext()));
        var called = new AtomicBoolean();
        server.createContext("/", exchange -> {
            called.set(true);
            admit(exchange, patch.get());
        });
        // The API server may open a spare connection and send nothing, which would hold the server's only thread.
        server.setExecutor(exchange -> new Thread(exchange, "webhook").start());
        server.start();
        scene.closeLater(() -> server.stop(0));

        String authority = base64(certificate.certificatePem().getBytes(UTF_8));
        Probe registration = scene.apply(
                Docs.resource("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", scene.name())
                        .with("""
                webhooks:
                - name: mutate.example.com
                  clientConfig: {url: 'https://127.0.0.1:%d/', caBundle: %s}
                  sideEffects: None
                  admissionReviewVersions: [v1]
                  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %s}}
                  rules: [{apiGroups: [apps], apiVersions: [v1], resources: [deployments], operations: [%s]}]
                """.formatted(server.getAddress().getPort(), authority, scene.name(), operations)));
        scene.closeLater(() -> registration.delete());
        // It has a variable, so that a patch may append to the list.
        ObjectNode trial = Docs.deployment("trial")
                .in(scene.name())
                .set("spec.template.spec.containers.0.env", List.of(Map.of("name", "A")))
                .get();
        Wait.until("the webhook to be called", () -> {
            scene.kube().create(ApiType.DEPLOYMENT, trial, LabCluster.SOMEONE.asDryRun());
            return called.get();
        });
    }

    private static void admit(HttpExchange exchange, String patch) throws IOException {
        try (exchange) {
            ObjectNode review = Json.parseObject(exchange.getRequestBody().readAllBytes());
            review.putObject("response")
                    .put("uid", Json.text(review, "request", "uid"))
                    .put("allowed", true)
                    .put("patchType", "JSONPatch")
                    .put("patch", base64(Json.bytes(Yaml.read(patch, "patch"))));
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(Json.bytes(review));
        }
    }

    private static String base64(byte[] bytes) {
        return Base64.getEncoder().encodeToString(bytes);
    }
}
