package dev.plumb.server.grpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** gRPC's framing: a byte of flags, the length in four, and the message. */
final class Frames {
    private static final int HEAD = 5;
    private static final int TRAILERS = 0x80;

    private Frames() {}

    static byte[] of(byte[] message) {
        return frame(0, message);
    }

    /** How gRPC-web ends a reply. */
    static byte[] trailers(Map<String, String> trailers) {
        StringBuilder text = new StringBuilder();
        trailers.forEach(
                (name, value) -> text.append(name).append(": ").append(value).append("\r\n"));
        return frame(TRAILERS, text.toString().getBytes(UTF_8));
    }

    /** Takes the whole messages from the front of a buffer, and leaves the rest in it. */
    static List<byte[]> take(ByteBuffer buffer) {
        List<byte[]> messages = new ArrayList<>();
        while (buffer.remaining() >= HEAD
                && Integer.toUnsignedLong(buffer.getInt(buffer.position() + 1)) <= buffer.remaining() - HEAD) {
            if (buffer.get() != 0) {
                throw new ProblemException(
                        Reason.UNSUPPORTED, "compressed messages are not supported", "Send them as they are.");
            }
            byte[] message = new byte[buffer.getInt()];
            buffer.get(message);
            messages.add(message);
        }
        return messages;
    }

    private static byte[] frame(int flags, byte[] content) {
        return ByteBuffer.allocate(HEAD + content.length)
                .put((byte) flags)
                .putInt(content.length)
                .put(content)
                .array();
    }
}
