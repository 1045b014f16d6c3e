package dev.plumb.controller.live;

import dev.plumb.api.json.Json;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Compressed JSON. An object repeats itself in its managed fields and last-applied annotation, so it shrinks well. */
final class Packed {
    // Setting up a deflater costs more than using it, and each holds a quarter of a megabyte outside the heap.
    private static final BlockingQueue<Deflater> IDLE = new LinkedBlockingQueue<>(4);

    private final byte[] bytes;
    private final int length;

    Packed(JsonNode object) {
        byte[] json = Json.bytes(object);
        Deflater deflater = Objects.requireNonNullElseGet(IDLE.poll(), () -> new Deflater(Deflater.BEST_SPEED, true));
        deflater.setInput(json);
        deflater.finish();
        byte[] buffer = new byte[json.length / 2 + 64];
        int size = 0;
        while (!deflater.finished()) {
            if (size == buffer.length) {
                buffer = Arrays.copyOf(buffer, size * 2);
            }
            size += deflater.deflate(buffer, size, buffer.length - size);
        }
        deflater.reset();
        if (!IDLE.offer(deflater)) {
            deflater.end();
        }
        bytes = Arrays.copyOf(buffer, size);
        length = json.length;
    }

    ObjectNode tree() {
        Inflater inflater = new Inflater(true);
        try {
            byte[] json = new byte[length];
            inflater.setInput(bytes);
            inflater.inflate(json);
            return Json.parseObject(json);
        } catch (DataFormatException e) {
            throw new IllegalStateException("a cached object is damaged", e);
        } finally {
            inflater.end();
        }
    }
}
