package dev.plumb.controller.diff;

import dev.plumb.api.json.Json;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** What a client-side apply would make of a live object, for the cases that server-side apply refuses or gets wrong. */
public final class LocalMerge {
    private LocalMerge() {}

    /** The live object without the removed paths, and with the desired fields laid over it. */
    public static ObjectNode of(JsonNode desired, ObjectNode live, List<List<String>> removed) {
        ObjectNode kept = live.deepCopy();
        Paths.removeAll(kept, removed);
        return (ObjectNode) merge(desired, kept, ManagedFields.union(live), 0);
    }

    private static JsonNode merge(JsonNode desired, JsonNode live, JsonNode fields, int depth) {
        // A map that is recorded with nothing below it is atomic, like a Service's selector.
        boolean atomic = depth > 0 && fields.isObject() && fields.isEmpty() && !desired.isEmpty();
        if (desired.isObject() && live instanceof ObjectNode merged && !atomic) {
            desired.properties()
                    .forEach(entry -> merged.set(
                            entry.getKey(),
                            merge(
                                    entry.getValue(),
                                    merged.path(entry.getKey()),
                                    fields.path("f:" + entry.getKey()),
                                    depth + 1)));
            return merged;
        }
        if (desired.isArray() && live.isArray()) {
            ListKeys keys = ListKeys.of(fields).orElse(null);
            if (keys != null && !keys.hasDuplicates(desired) && !keys.hasDuplicates(live)) {
                return mergeItems(desired, live, keys, depth);
            }
        }
        return desired.deepCopy();
    }

    // The desired items take the places of their live counterparts in the desired order. Others' items stay where they
    // are.
    private static JsonNode mergeItems(JsonNode desired, JsonNode live, ListKeys keys, int depth) {
        Deque<JsonNode> ours = new ArrayDeque<>();
        Set<Integer> places = new HashSet<>();
        for (JsonNode item : desired) {
            int index = ListKeys.indexOf(live, keys.identityOf(item));
            places.add(index);
            ours.add(merge(item, live.path(index).deepCopy(), keys.fieldsOf(live.path(index)), depth + 1));
        }
        ArrayNode merged = Json.array();
        for (int i = 0; i < live.size(); i++) {
            if (!places.contains(i)) {
                merged.add(live.path(i));
            } else if (!ours.isEmpty()) {
                merged.add(ours.remove());
            }
        }
        return merged.addAll(ours);
    }

    /**
     * Gives way to Git where validation objects to a merged object: drops each offending field that Git does not have, or
     * else replaces the nearest enclosing part that differs. Returns false where nothing is left to give.
     *
     * @param fields as the API server names them
     */
    public static boolean giveWay(ObjectNode merged, JsonNode desired, List<String> fields) {
        ObjectNode before = merged.deepCopy();
        List<List<String>> foreign = new ArrayList<>();
        for (String field : fields) {
            List<String> path = Paths.ofField(field);
            // The server names a Pod template's fields as Go does, so a path may end in steps that the JSON lacks.
            while (path.size() > 1 && Paths.get(before, path).isMissingNode()) {
                path = Paths.parent(path);
            }
            // Never all of spec or metadata.
            for (; path.size() > 1; path = Paths.parent(path)) {
                JsonNode wanted = Paths.translate(path, before, desired)
                        .map(there -> Paths.get(desired, there))
                        .orElse(MissingNode.getInstance());
                if (wanted.isMissingNode()) {
                    foreign.add(path);
                    break;
                } else if (!Json.same(wanted, Paths.get(before, path))) {
                    Paths.set(merged, path, wanted);
                    break;
                }
            }
        }
        Paths.removeAll(merged, foreign);
        return !merged.equals(before);
    }
}
