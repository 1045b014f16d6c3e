package dev.plumb.server.grpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plumb.api.json.Json;
import dev.plumb.api.problem.Problem;
import dev.plumb.server.call.Streams;
import dev.plumb.server.http.Exchange;
import dev.plumb.server.http.Statuses;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The reply to one call, in gRPC or gRPC-web. */
final class GrpcReply implements Streams.Format {
    private static final List<String> CODE_NAMES = List.of(
            "OK",
            "Canceled",
            "Unknown",
            "InvalidArgument",
            "DeadlineExceeded",
            "NotFound",
            "AlreadyExists",
            "PermissionDenied",
            "ResourceExhausted",
            "FailedPrecondition",
            "Aborted",
            "OutOfRange",
            "Unimplemented",
            "Internal",
            "Unavailable",
            "DataLoss",
            "Unauthenticated");
    private static final int LONGEST_MESSAGE = 2000;

    private final Exchange exchange;
    private final Function<JsonNode, byte[]> encoder;
    private final Consumer<String> ended;

    /** @param ended told the name of the status code */
    GrpcReply(Exchange exchange, Function<JsonNode, byte[]> encoder, Consumer<String> ended) {
        this.exchange = exchange;
        this.encoder = encoder;
        this.ended = ended;
    }

    static void refuse(Exchange exchange, Problem problem) {
        new GrpcReply(exchange, Json::bytes, code -> {}).end(problem);
    }

    @Override
    public String contentType() {
        return isWeb() ? "application/grpc-web+proto" : "application/grpc";
    }

    @Override
    public byte[] encode(JsonNode message) {
        return Frames.of(encoder.apply(message));
    }

    @Override
    public byte[] keepAlive() {
        return new byte[0];
    }

    void send(byte[] message) {
        open();
        exchange.write(Frames.of(message));
    }

    @Override
    public void end(@Nullable Problem failure) {
        int code = failure == null ? 0 : Statuses.grpc(failure.reason());
        Map<String, String> status = new TreeMap<>(Map.of("grpc-status", Integer.toString(code)));
        if (failure != null) {
            status.put("grpc-message", escaped(failure.text()));
        }
        // Over gRPC-web the argocd command looks for a failure in the headers alone.
        if (isWeb() && !exchange.isOpen()) {
            status.forEach(exchange::addHeader);
        }
        open();
        if (isWeb()) {
            exchange.write(Frames.trailers(status));
        }
        ended.accept(CODE_NAMES.get(code));
        exchange.end(isWeb() ? Map.of() : status);
    }

    private void open() {
        if (!exchange.isOpen()) {
            exchange.open(200, contentType());
        }
    }

    private boolean isWeb() {
        return exchange.header("Content-Type").startsWith("application/grpc-web");
    }

    private static String escaped(String message) {
        StringBuilder text = new StringBuilder();
        for (byte next : message.substring(0, Math.min(message.length(), LONGEST_MESSAGE))
                .strip()
                .getBytes(UTF_8)) {
            text.append(
                    next >= ' ' && next <= '~' && next != '%'
                            ? Character.toString(next)
                            : "%" + HexFormat.of().withUpperCase().toHexDigits(next));
        }
        return text.toString();
    }
}
