package dev.plumb.controller.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.plumb.api.cluster.KubeException;
import dev.plumb.api.json.Json;
import dev.plumb.api.json.JsonStreams;
import dev.plumb.api.problem.Problem;
import dev.plumb.api.problem.Reason;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import okhttp3.Call;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Sends one request, waits out throttling, and turns every refusal into a {@link KubeException}.
 *
 * @param limit for a whole request and its reply; zero for none
 */
record Transport(
        String server,
        Connection connection,
        String impersonated,
        Runnable fence,
        Requester requester,
        Duration limit) {
    static final String JSON = "application/json";

    /** Reads a successful reply. */
    interface Reader<T> {
        T read(Response response) throws IOException;
    }

    Transport(String server, Connection connection) {
        this(server, connection, "", () -> {}, Requester.NOBODY, Duration.ZERO);
    }

    Transport impersonating(String user) {
        return new Transport(server, connection, user, fence, requester, limit);
    }

    Transport fencedBy(Runnable check) {
        return new Transport(server, connection, impersonated, check, requester, limit);
    }

    Transport countedFor(Requester other) {
        return new Transport(server, connection, impersonated, fence, other, limit);
    }

    Transport within(Duration time) {
        return new Transport(server, connection, impersonated, fence, requester, time);
    }

    JsonNode get(String path) {
        return send(request(path), call -> {}, Transport::tree);
    }

    JsonNode get(String path, String accept) {
        return send(request(path).header("Accept", accept), call -> {}, Transport::tree);
    }

    /** Empty where there is no such object. */
    Optional<ObjectNode> find(String path) {
        try {
            return Optional.of((ObjectNode) get(path));
        } catch (KubeException e) {
            if (e.isNotFound()) {
                return Optional.empty();
            }
            throw e;
        }
    }

    JsonNode write(String method, String path, String contentType, JsonNode body) {
        return send(
                request(path).header("Content-Type", contentType).method(method, RequestBody.create(Json.bytes(body))),
                call -> fence.run(),
                Transport::tree);
    }

    /** Hands over each line of a reply until it ends, however long it is quiet. */
    void lines(String path, Consumer<Call> started, Consumer<String> consumer) {
        send(request(path).tag(Connection.Silence.class, Connection.Silence.ALLOWED), started, response -> {
            var reader =
                    new BufferedReader(new InputStreamReader(response.body().byteStream(), UTF_8));
            for (String line = reader.readLine(); line != null; line = reader.readLine()) {
                consumer.accept(line);
            }
            return response;
        });
    }

    Request.Builder request(String path) {
        Request.Builder request =
                new Request.Builder().url(connection.urlOf(path)).header("Accept", JSON + ", */*");
        return impersonated.isEmpty() ? request : request.header("Impersonate-User", impersonated);
    }

    /** @param started is handed each call before it runs, so that another thread can cancel it */
    <T> T send(Request.Builder request, Consumer<Call> started, Reader<T> reader) {
        Throttling throttling = Throttling.NONE;
        boolean renewed = false;
        try {
            while (true) {
                Call call = connection.call(request);
                call.timeout().timeout(limit.toNanos(), TimeUnit.NANOSECONDS);
                started.accept(call);
                Duration pause;
                try (Response response = execute(call)) {
                    requester.count(server, call.request(), response.code());
                    if (response.isSuccessful()) {
                        connection.noteSuccess(response);
                        return reader.read(response);
                    } else if (response.code() == 401 && !renewed) {
                        renewed = true;
                        connection.renew();
                        continue;
                    }
                    pause = throttling
                            .pause(
                                    call.request().method(),
                                    response.code(),
                                    requireNonNullElse(response.header("Retry-After"), ""),
                                    limit.isZero() ? Throttling.PATIENCE : limit)
                            .orElse(null);
                    if (pause == null) {
                        throw refusal(response);
                    }
                } finally {
                    connection.liveness().ended(call);
                }
                throttling = throttling.after(pause);
                Thread.sleep(pause.toMillis());
            }
        } catch (IOException | JacksonException e) {
            throw unreachable(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw unreachable(e);
        }
    }

    private Response execute(Call call) throws IOException {
        connection.liveness().began(call);
        Response response = call.execute();
        connection.liveness().heard();
        return response;
    }

    private KubeException refusal(Response response) throws IOException {
        JsonNode status = status(response);
        if (response.code() == 404
                && !Json.text(status, "kind").equals("Status")
                && !connection.mayBeFromApiServer(response)) {
            // Believing it would make every object look deleted.
            throw new IOException("something in front of its API server answered HTTP 404");
        }
        return refusal(response.code(), status);
    }

    private static JsonNode tree(Response response) throws IOException {
        return JsonStreams.read(response.body().bytes());
    }

    private static JsonNode status(Response response) throws IOException {
        try {
            return JsonStreams.read(response.peekBody(1 << 20).bytes());
        } catch (JacksonException e) {
            return Json.object(); // a proxy's error page
        }
    }

    KubeException refusal(int code, JsonNode status) {
        String message = Json.text(status, "message");
        Reason reason =
                switch (code) {
                    case 401 -> Reason.UNAUTHENTICATED;
                    case 403 -> Reason.FORBIDDEN;
                    case 404 -> Reason.NOT_FOUND;
                    case 409 ->
                        Json.text(status, "reason").equals("AlreadyExists") ? Reason.ALREADY_EXISTS : Reason.CONFLICT;
                    case 413 -> Reason.LIMIT_EXCEEDED;
                    case 408, 410, 429 -> Reason.UNAVAILABLE;
                    default -> code >= 500 ? Reason.UNAVAILABLE : Reason.INVALID_INPUT;
                };
        Problem problem = code == 401
                ? new Problem(reason, "cluster " + server + " refused the credentials", "Renew them.")
                : new Problem(reason, message.isEmpty() ? "cluster " + server + " answered HTTP " + code : message, "");
        List<String> fields = Json.at(status, "details", "causes")
                .valueStream()
                .map(cause -> Json.text(cause, "field"))
                .filter(field -> !field.isEmpty())
                .distinct()
                .toList();
        return new KubeException(code, problem, fields, null);
    }

    private KubeException unreachable(Exception cause) {
        String why = connection
                .liveness()
                .outage()
                .orElse(
                        cause instanceof JacksonException
                                ? "its reply broke off or is not JSON"
                                : Liveness.describe(cause));
        return new KubeException(
                0,
                new Problem(
                        Reason.UNAVAILABLE,
                        "cluster " + server + " cannot be reached: " + why,
                        "Check that it is up, and its address and certificate."),
                List.of(),
                cause);
    }

    /** A query string from names and values in turn, leaving out the empty values. */
    static String query(String... pairs) {
        StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
        for (int i = 0; i < pairs.length; i += 2) {
            if (!pairs[i + 1].isEmpty()) {
                query.add(pairs[i] + "=" + URLEncoder.encode(pairs[i + 1], UTF_8));
            }
        }
        return query.toString();
    }
}
