package dev.plumb.api.json;

import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** JSON merge patches (RFC 7386): maps merge, null removes, anything else replaces. */
public final class MergePatch {
    private MergePatch() {}

    /** A patched copy of the target. */
    public static ObjectNode apply(JsonNode target, JsonNode patch) {
        ObjectNode result = target instanceof ObjectNode object ? object.deepCopy() : Json.object();
        for (var entry : patch.properties()) {
            JsonNode change = entry.getValue();
            if (change.isNull()) {
                result.remove(entry.getKey());
            } else {
                result.set(
                        entry.getKey(),
                        change.isObject() ? apply(result.path(entry.getKey()), change) : change.deepCopy());
            }
        }
        return result;
    }

    /** The smallest patch that turns one object into another; empty when they are equal. */
    public static ObjectNode between(JsonNode from, JsonNode to) {
        ObjectNode patch = Json.object();
        for (String key : from.propertyNames()) {
            if (!to.has(key)) {
                patch.putNull(key);
            }
        }
        for (var entry : to.properties()) {
            JsonNode old = from.path(entry.getKey());
            JsonNode next = entry.getValue();
            if (!Json.same(old, next)) {
                patch.set(entry.getKey(), old.isObject() && next.isObject() ? between(old, next) : next);
            }
        }
        return patch;
    }
}
