package dev.plumb.cli.rehearsal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.config.Installation;
import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.GroupKind;
import dev.plumb.api.model.ObjectName;
import dev.plumb.server.http.Exchange;
import dev.plumb.server.http.Gateway;
import dev.plumb.server.http.KeyMaterial;
import java.net.InetAddress;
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
    private final Gateway server;

    EchoCluster() {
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
        // Plumb's own server speaks HTTP/2, as an API server does, and so its classes are archived too.
        Installation defaults = Installation.of("", List.of());
        server = new Gateway(
                new Gateway.Endpoint(InetAddress.getLoopbackAddress().getHostAddress(), 0, "", identity),
                () -> defaults,
                exchange -> this::answer);
    }

    String kubeconfig() {
        return """
                current-context: echo
                contexts: [{name: echo, context: {cluster: echo}}]
                clusters: [{name: echo, cluster: {server: "https://localhost:%d", certificate-authority-data: "%s"}}]
                """.formatted(
                server.port(),
                Base64.getEncoder().encodeToString(identity.certificate().getBytes(UTF_8)));
    }

    private ObjectNode document(String path) {
        return byPath.computeIfAbsent(path, key -> Json.object());
    }

    private void answer(Exchange exchange) {
        Optional<ObjectNode> reply = exchange.method().equals("GET")
                ? read(exchange.path())
                : Optional.of(write(exchange.rawQuery(), Json.parseObject(exchange.body())));
        exchange.send(reply.isPresent() ? 200 : 404, "application/json", Json.bytes(reply.orElseGet(Json::object)));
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

    private ObjectNode write(String query, ObjectNode object) {
        Json.objectAt(object, "metadata").put("uid", "1").put("resourceVersion", "1");
        if (!query.contains("dryRun")) {
            TYPES.stream()
                    .filter(type -> type.groupKind().equals(GroupKind.of(object)))
                    .forEach(type -> byPath.put(type.path(ObjectName.of(object)), object));
        }
        return object;
    }

    @Override
    public void close() {
        server.close();
    }
}
