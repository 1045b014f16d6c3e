package dev.plumb.server.call;

import dev.plumb.api.cluster.StoredObject;
import dev.plumb.api.json.Json;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Stored objects, left as the bytes that they are held in so that a long list costs no decoding.
 *
 * @param metadata has the resourceVersion and, unless this is the last page, continue and remainingItemCount
 */
public record Listing(ObjectNode metadata, List<StoredObject> items) {
    /** A small list of anything else, in the same shape. */
    public static ObjectNode of(Stream<? extends JsonNode> items) {
        ObjectNode list = Json.object();
        list.putObject("metadata");
        items.forEach(list.putArray("items")::add);
        return list;
    }
}
