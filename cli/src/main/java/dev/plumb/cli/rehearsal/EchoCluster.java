package dev.plumb.cli.rehearsal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.GroupKind;
import dev.plumb.api.model.ObjectName;
import dev.plumb.server.http.KeyMaterial;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Hands back over TLS whatever it was sent, at an API server's paths. It checks nothing: it is for loading classes. */
final class EchoCluster implements AutoCloseable {
    private static final List<ApiType> TYPES =
            List.of(ApiType.CONFIG_MAP, ApiType.SECRET, ApiType.DEPLOYMENT, ApiType.APPLICATION, ApiType.APP_PROJECT);

    private final KeyMaterial identity = KeyMaterial.selfSigned(List.of("localhost"), Instant.now());
    private final Map<String, ObjectNode> byPath = new ConcurrentHashMap<>();
    private final HttpsServer server;

    EchoCluster() throws IOException {
        server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        try {
            var keys = SSLUtils.keyManagers(
                    stream(identity.certificate()), stream(identity.key()), "EC", "rehearsal", null, "rehearsal");
            server.setHttpsConfigurator(new HttpsConfigurator(SSLUtils.sslContext(keys, null)));
        } catch (GeneralSecurityException e) {
            throw new IOException(e);
        }
        ArrayNode groups = document("/apis").putArray("groups");
        for (ApiType type : TYPES) {
            document(type.path("").replaceAll("/\\w+$", ""))
                    .withArrayProperty("resources")
                    .add(Json.object()
                            .put("name", type.plural())
                            .put("kind", type.kind())
                            .put("namespaced", true)
                            .set("verbs", Json.array().add("watch")));
            if (!type.group().isEmpty()) {
                groups.addObject()
                        .put("name", type.group())
                        .putObject("preferredVersion")
                        .put("version", type.version());
            }
        }
        server.createContext("/", this::answer);
        server.start();
    }

    String kubeconfig() {
        return """
                current-context: echo
                contexts: [{name: echo, context: {cluster: echo}}]
                clusters: [{name: echo, cluster: {server: "https://localhost:%d", certificate-authority-data: "%s"}}]
                """.formatted(
                server.getAddress().getPort(),
                Base64.getEncoder().encodeToString(identity.certificate().getBytes(UTF_8)));
    }

    private ObjectNode document(String path) {
        return byPath.computeIfAbsent(path, key -> Json.object());
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            Optional<ObjectNode> reply = exchange.getRequestMethod().equals("GET")
                    ? read(exchange.getRequestURI().getPath())
                    : Optional.of(write(
                            exchange.getRequestURI(),
                            Json.parseObject(exchange.getRequestBody().readAllBytes())));
            byte[] bytes = Json.bytes(reply.orElseGet(Json::object));
            exchange.sendResponseHeaders(reply.isPresent() ? 200 : 404, bytes.length);
            exchange.getResponseBody().write(bytes);
        }
    }

    private Optional<ObjectNode> read(String path) {
        return TYPES.stream()
                .filter(type -> path.endsWith("/" + type.plural()))
                .findFirst()
                .map(type -> Json.object()
                        .put("kind", type.kind() + "List")
                        .set("metadata", Json.object().put("resourceVersion", "1"))
                        .set(
                                "items",
                                Binder.tree(byPath.values().stream()
                                        .filter(object -> GroupKind.of(object).equals(type.groupKind()))
                                        .toList())))
                .or(() -> Optional.ofNullable(byPath.get(path)));
    }

    private ObjectNode write(URI target, ObjectNode object) {
        Json.objectAt(object, "metadata").put("uid", "1").put("resourceVersion", "1");
        if (!target.toString().contains("dryRun")) {
            TYPES.stream()
                    .filter(type -> type.groupKind().equals(GroupKind.of(object)))
                    .forEach(type -> byPath.put(type.path(ObjectName.of(object)), object));
        }
        return object;
    }

    private static InputStream stream(String text) {
        return new ByteArrayInputStream(text.getBytes(UTF_8));
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
