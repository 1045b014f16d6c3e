package dev.plumb.server.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plumb.api.json.Json;
import dev.plumb.api.problem.Problem;
import dev.plumb.server.call.Streams;
import dev.plumb.server.http.Exchange;
import dev.plumb.server.http.Statuses;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A stream as lines of JSON or, for a client that accepts them, as server-sent events. */
final class RestStream implements Streams.Format {
    private static final String EVENTS = "text/event-stream";

    private final Exchange exchange;
    private final FieldFilter filter;
    private final boolean events;

    RestStream(Exchange exchange, FieldFilter filter) {
        this.exchange = exchange;
        this.filter = filter;
        this.events = exchange.header("Accept").contains(EVENTS);
    }

    @Override
    public String contentType() {
        return events ? EVENTS : RestMount.JSON;
    }

    @Override
    public byte[] encode(JsonNode message) {
        return line(filter.apply(Json.object().set("result", message)));
    }

    @Override
    public byte[] keepAlive() {
        return (events ? ":\n\n" : "").getBytes(UTF_8);
    }

    @Override
    public void end(@Nullable Problem failure) {
        if (failure != null) {
            exchange.write(line(error(failure)));
        }
        exchange.end(Map.of());
    }

    static ObjectNode error(Problem failure) {
        int status = Statuses.http(failure.reason());
        ObjectNode reply = Json.object();
        reply.putObject("error")
                .put("grpc_code", Statuses.grpc(failure.reason()))
                .put("http_code", status)
                .put("message", failure.text())
                .put("http_status", Statuses.phrase(failure.reason()));
        return reply;
    }

    private byte[] line(JsonNode value) {
        return (events ? "data: " + Json.compact(value) + "\n\n" : Json.compact(value) + "\n").getBytes(UTF_8);
    }
}
