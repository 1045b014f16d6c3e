package dev.plumb.e2e.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.plumb.api.config.Installation;
import dev.plumb.api.json.Json;
import dev.plumb.e2e.Doc;
import dev.plumb.e2e.Scene;
import dev.plumb.e2e.Wait;
import dev.plumb.server.auth.Jwt;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A script's view of the API server: one address and one set of headers. */
record Api(String url, Map<String, String> headers) {
    static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    record Reply(int status, String text, HttpHeaders headers) {
        @CanIgnoreReturnValue
        JsonNode ok() {
            return Json.parse(is(200).text());
        }

        @CanIgnoreReturnValue
        Reply is(int expected) {
            assertThat(status).as(text).isEqualTo(expected);
            return this;
        }

        String header(String name) {
            return headers.firstValue(name).orElse("");
        }

        String at(String path) {
            return Json.text(Doc.dig(ok(), path));
        }
    }

    /** The lines of a stream so far, and whether it has ended. */
    record Lines(int status, List<String> seen, CompletableFuture<Void> ended, InputStream body)
            implements AutoCloseable {
        @CanIgnoreReturnValue
        String await(String... parts) {
            Predicate<String> wanted = line -> Stream.of(parts).allMatch(line::contains);
            return Wait.until(String.join(" and ", parts), () -> List.copyOf(seen), lines -> lines.stream()
                            .anyMatch(wanted))
                    .stream()
                    .filter(wanted)
                    .findFirst()
                    .orElseThrow();
        }

        void awaitEnd() {
            Wait.until("the end of the stream", ended::isDone);
        }

        @Override
        public void close() throws IOException {
            body.close();
        }
    }

    static Api anonymous(Scene scene) {
        return new Api(scene.engine().url(), Map.of("Content-Type", "application/json"));
    }

    static Api admin(Scene scene) {
        return anonymous(scene).signIn("admin", scene.engine().adminPassword());
    }

    /** The claims of a token that the server could have issued just now. */
    static ObjectNode claims(String subject) {
        long now = Instant.now().getEpochSecond();
        return Json.object()
                .put("iss", "argocd")
                .put("sub", subject)
                .put("iat", now)
                .put("nbf", now)
                .put("jti", UUID.randomUUID().toString());
    }

    static String signingKey(Scene scene) {
        var unused = scene.engine().adminPassword();
        return Installation.Data.of(scene.control("Secret", "argocd-secret").get())
                .get("server.secretkey");
    }

    /** A session of a local account that has no password. */
    static Api account(Scene scene, String name) {
        // The key comes first: a token from before the admin's first password does not count.
        String key = signingKey(scene);
        return anonymous(scene).as(Jwt.sign(claims(name + ":login"), key));
    }

    /** Declares accounts, and sets the policy. */
    static void grant(Scene scene, String policy, String... accounts) {
        if (accounts.length > 0) {
            scene.settings(
                    Stream.of(accounts).collect(Collectors.toMap(name -> "accounts." + name, name -> "login, apiKey")));
        }
        scene.settings("argocd-rbac-cm", Map.of("policy.csv", policy));
    }

    Api signIn(String username, String password) {
        return as(trySignIn(username, password).at("token"));
    }

    Reply trySignIn(String username, String password) {
        return post("/session", Map.of("username", username, "password", password));
    }

    Api as(String token) {
        return with("Authorization", "Bearer " + token);
    }

    String token() {
        return headers.get("Authorization").substring("Bearer ".length());
    }

    Api at(String otherUrl) {
        return new Api(otherUrl, headers);
    }

    Api with(String name, String value) {
        Map<String, String> more = new HashMap<>(headers);
        more.put(name, value);
        return new Api(url, more);
    }

    Reply get(String path) {
        return send("GET", path, null);
    }

    Reply post(String path, Object body) {
        return send("POST", path, body);
    }

    Reply delete(String path) {
        return send("DELETE", path, null);
    }

    /** The path is below /api/v1 unless it starts with two slashes. The body is bytes, JSON text, a manifest or a map. */
    Reply send(String method, String path, Object body) {
        var response = HTTP.sendAsync(request(method, path, body), HttpResponse.BodyHandlers.ofString())
                .join();
        return new Reply(response.statusCode(), response.body(), response.headers());
    }

    Lines stream(String path) {
        var response = HTTP.sendAsync(request("GET", path, null), HttpResponse.BodyHandlers.ofInputStream())
                .join();
        List<String> seen = new CopyOnWriteArrayList<>();
        Runnable read = () -> new BufferedReader(new InputStreamReader(response.body(), UTF_8))
                .lines()
                .forEach(seen::add);
        return new Lines(
                response.statusCode(),
                seen,
                CompletableFuture.runAsync(read, task -> new Thread(task).start()),
                response.body());
    }

    /** Waits for a change of settings to reach the server. */
    void awaitStatus(String path, int status) {
        Wait.until(path + " to answer " + status, () -> get(path), reply -> reply.status() == status);
    }

    private HttpRequest request(String method, String path, Object body) {
        byte[] bytes = body == null
                ? new byte[0]
                : body instanceof byte[] raw
                        ? raw
                        : body instanceof String text
                                ? text.getBytes(UTF_8)
                                : Json.bytes(Doc.of(Json.object())
                                        .set("body", body)
                                        .get()
                                        .path("body"));
        var request = HttpRequest.newBuilder(
                        URI.create(url + (path.startsWith("//") ? path.substring(1) : "/api/v1" + path)))
                .timeout(Wait.LIMIT)
                .method(method, HttpRequest.BodyPublishers.ofByteArray(bytes));
        headers.forEach(request::header);
        return request.build();
    }
}
