package dev.plumb.api.source;

import dev.plumb.api.json.Json;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One rendered object, as its source wrote it, held as compact JSON. */
public final class Manifest {
    private final byte[] json;
    private final String origin;
    private final List<String> randomFields;

    /**
     * @param origin where it came from, for messages: "apps/web.yaml:12"
     * @param randomFields JSON pointers of the fields that differ between two renders of the same inputs
     */
    public Manifest(JsonNode object, String origin, List<String> randomFields) {
        this.json = Json.bytes(object);
        this.origin = origin;
        this.randomFields = List.copyOf(randomFields);
    }

    /** A fresh tree, which the caller may change. */
    public ObjectNode tree() {
        return Json.parseObject(json);
    }

    /** The JSON itself, not a copy: do not change it. */
    public byte[] json() {
        return json;
    }

    public String origin() {
        return origin;
    }

    public List<String> randomFields() {
        return randomFields;
    }
}
