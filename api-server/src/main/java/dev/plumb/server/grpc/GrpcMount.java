package dev.plumb.server.grpc;

import dev.plumb.api.json.Json;
import dev.plumb.api.metrics.Metrics;
import dev.plumb.api.problem.Problem;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.server.call.Call;
import dev.plumb.server.call.Failures;
import dev.plumb.server.call.Listing;
import dev.plumb.server.call.Renditions;
import dev.plumb.server.http.Exchange;
import dev.plumb.server.http.Mount;
import dev.plumb.server.rbac.Caller;
import dev.plumb.server.route.Route;
import dev.plumb.server.route.Services;
import dev.plumb.server.schema.Schema;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ObjectNode;

/** Every request whose content type starts with {@code application/grpc}. */
public final class GrpcMount implements Mount {
    private final Services services;
    private final Map<String, Route> routes;
    private final Schema schema;
    private final Transcoder transcoder;
    private final Renditions renditions = new Renditions();

    public GrpcMount(Services services, List<Route> routes, Schema schema) {
        this.services = services;
        this.routes = routes.stream().collect(Collectors.toMap(route -> "/" + route.rpc(), route -> route));
        this.schema = schema;
        this.transcoder = new Transcoder(schema);
    }

    @Override
    public void handle(Exchange exchange) {
        Route route = routes.get(exchange.path());
        if (route == null || !exchange.method().equals("POST")) {
            throw new ProblemException(Reason.UNSUPPORTED, "Plumb has no method " + exchange.path(), "");
        }
        Schema.Method method = schema.method(route.rpc());
        GrpcReply reply = new GrpcReply(
                exchange,
                message -> transcoder.encode(method.reply(), message),
                code -> Metrics.GRPC_HANDLED.increment(method.service(), method.name(), code));
        try {
            Caller caller = route.caller(services.sessions(), exchange);
            Call call = new Call(caller, request(method, exchange.body()));
            if (route.handler() instanceof Route.Single single) {
                reply.send(transcoder.encode(method.reply(), single.answer().apply(call)));
                reply.end(null);
            } else if (route.handler() instanceof Route.Many many) {
                reply.send(encode(method.reply(), many.answer().apply(call)));
                reply.end(null);
            } else if (route.handler() instanceof Route.Streamed streamed) {
                services.streams().serve(exchange, caller, streamed.answer().apply(call), reply);
            }
        } catch (RuntimeException e) {
            reply.end(Failures.shown(e));
        }
    }

    @Override
    public void refuse(Exchange exchange, Problem problem) {
        GrpcReply.refuse(exchange, problem);
    }

    /** Where the client sends many messages, they are the request's list of parts. */
    private ObjectNode request(Schema.Method method, byte[] body) {
        ByteBuffer buffer = ByteBuffer.wrap(body);
        List<ObjectNode> messages = Frames.take(buffer).stream()
                .map(bytes -> transcoder.decode(method.request(), bytes))
                .toList();
        if (buffer.hasRemaining() || (messages.size() != 1 && !method.uploads())) {
            throw Call.invalid("the request is not one whole gRPC message", "");
        }
        return method.uploads() ? Json.object().set("parts", Json.array().addAll(messages)) : messages.get(0);
    }

    // Messages that follow each other merge, so only one item at a time need be a tree.
    private byte[] encode(String type, Listing listing) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.writeBytes(transcoder.encode(type, Json.object().set("metadata", listing.metadata())));
        renditions
                .of(
                        listing.items(),
                        type,
                        item -> transcoder.encode(
                                type, Json.object().set("items", Json.array().add(item.tree()))))
                .forEach(bytes::writeBytes);
        return bytes.toByteArray();
    }
}
