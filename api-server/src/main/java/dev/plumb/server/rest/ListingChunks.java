package dev.plumb.server.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plumb.api.cluster.StoredObject;
import dev.plumb.api.json.Json;
import dev.plumb.server.call.Listing;
import dev.plumb.server.call.Renditions;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** A list as JSON, in parts of a bounded size, so that no reply is ever held whole. */
final class ListingChunks implements Iterator<byte[][]> {
    private static final int CHUNK_BYTES = 128 * 1024;
    private static final byte[] COMMA = {','};
    private static final byte[] END = {']', '}'};

    private final List<byte[]> pieces = new ArrayList<>();
    private int next;

    ListingChunks(Listing listing, FieldFilter filter, Renditions renditions) {
        JsonNode head =
                filter.apply(Json.object().set("metadata", listing.metadata())).path("metadata");
        pieces.add(("{" + (head.isMissingNode() ? "" : "\"metadata\":" + Json.compact(head) + ",") + "\"items\":[")
                .getBytes(UTF_8));
        List<byte[]> items = filter.keepsAll()
                ? listing.items().stream().map(StoredObject::json).toList()
                : renditions.of(listing.items(), filter.toString(), item -> trimmed(item, filter));
        for (byte[] item : items) {
            if (pieces.size() > 1) {
                pieces.add(COMMA);
            }
            pieces.add(item);
        }
        pieces.add(END);
    }

    @Override
    public boolean hasNext() {
        return next < pieces.size();
    }

    @Override
    public byte[][] next() {
        int first = next;
        int size = 0;
        while (hasNext() && size < CHUNK_BYTES) {
            size += pieces.get(next++).length;
        }
        return pieces.subList(first, next).toArray(byte[][]::new);
    }

    private static byte[] trimmed(StoredObject item, FieldFilter filter) {
        JsonNode kept = filter.apply(Json.object().set("items", item.tree())).path("items");
        return Json.bytes(kept.isMissingNode() ? Json.object() : kept);
    }
}
