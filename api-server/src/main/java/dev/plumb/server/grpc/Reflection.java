package dev.plumb.server.grpc;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import dev.plumb.api.json.Json;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.server.http.Dialogue;
import dev.plumb.server.http.Exchange;
import dev.plumb.server.http.Statuses;
import dev.plumb.server.route.Route;
import dev.plumb.server.schema.Schema;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** gRPC's reflection service. It is public, since it tells no more than the OpenAPI document. */
public final class Reflection {
    private static final int MOST_BYTES = 16 * 1024;
    private static final int MOST_QUESTIONS = 100;

    private final Transcoder transcoder;
    private final Map<String, FileDescriptorProto> files;

    public Reflection(Schema schema, List<Route> routes) {
        transcoder = new Transcoder(schema);
        files = Descriptors.of(schema, rpc -> routes.stream()
                .anyMatch(route -> route.rpc().equals(rpc) && route.handler() instanceof Route.Streamed));
    }

    /** Answers each question as it comes, since a client waits for that before it asks the next. */
    public Dialogue.Listener open(Exchange exchange) {
        GrpcReply reply = new GrpcReply(exchange, Json::bytes, code -> {});
        return new Dialogue.Listener() {
            private final ByteBuffer unread = ByteBuffer.allocate(MOST_BYTES);
            private int answered;

            @Override
            public void heard(byte[] part) {
                try {
                    if (part.length > unread.remaining()) {
                        throw tooMuch();
                    }
                    for (byte[] question : Frames.take(unread.put(part).flip())) {
                        if (++answered > MOST_QUESTIONS) {
                            throw tooMuch();
                        }
                        reply.send(transcoder.encode(
                                "ReflectionReply", answer(transcoder.decode("ReflectionRequest", question))));
                    }
                    unread.compact();
                } catch (ProblemException e) {
                    reply.end(e.problem());
                }
            }

            @Override
            public void finished() {
                reply.end(null);
            }
        };
    }

    private ObjectNode answer(JsonNode question) {
        ObjectNode answer = Json.object();
        if (question.has("listServices")) {
            ArrayNode services = answer.putObject("services").putArray("service");
            files.keySet().stream()
                    .filter(name -> !name.equals(Descriptors.MESSAGES))
                    .forEach(name -> services.addObject().put("name", name.replace(".proto", "")));
            return answer;
        }
        String symbol = Json.text(question, "fileContainingSymbol") + ".";
        List<String> found = files.keySet().stream()
                .filter(name -> name.equals(Json.text(question, "fileByFilename"))
                        || symbol.startsWith(name.replace(".proto", ".")))
                .toList();
        if (found.isEmpty()) {
            return answer.set(
                    "error",
                    Json.object().put("code", Statuses.grpc(Reason.NOT_FOUND)).put("message", "not found"));
        }
        ArrayNode descriptors = answer.putObject("files").putArray("descriptors");
        Stream.concat(found.stream(), Stream.of(Descriptors.MESSAGES))
                .distinct()
                .map(files::get)
                .forEach(file -> descriptors.add(
                        Base64.getEncoder().encodeToString(requireNonNull(file).toByteArray())));
        return answer;
    }

    private static ProblemException tooMuch() {
        return new ProblemException(
                Reason.LIMIT_EXCEEDED, "too much was asked on one reflection stream", "Open another.");
    }
}
