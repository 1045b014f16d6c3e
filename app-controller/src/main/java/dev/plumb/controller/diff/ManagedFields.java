package dev.plumb.controller.diff;

import dev.plumb.api.json.Json;
import dev.plumb.api.json.MergePatch;
import dev.plumb.api.model.Names;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.MissingNode;

/** Reads the API server's record of who set which field of an object. */
public final class ManagedFields {
    /** Someone who set a field, and when they last changed the object. */
    public record Manager(String name, String time) {}

    private ManagedFields() {}

    static JsonNode entries(JsonNode live) {
        return Json.at(live, "metadata", "managedFields");
    }

    private static boolean isOurApply(JsonNode entry) {
        return Json.text(entry, "manager").equals(Names.FIELD_MANAGER)
                && Json.text(entry, "operation").equals("Apply")
                && !entry.has("subresource");
    }

    /** The fields that Plumb applied, at the version in which the object was read. */
    static Optional<JsonNode> ours(JsonNode live) {
        return entries(live)
                .valueStream()
                .filter(entry -> isOurApply(entry) && entry.path("apiVersion").equals(live.path("apiVersion")))
                .map(entry -> entry.path("fieldsV1"))
                .findFirst();
    }

    /** The fields of every manager together. */
    static JsonNode union(JsonNode live) {
        JsonNode all = Json.object();
        for (JsonNode entry : entries(live)) {
            all = MergePatch.apply(all, entry.path("fieldsV1"));
        }
        return all;
    }

    /** The entries without those left by client-side applies of these managers; empty where there are none to drop. */
    public static Optional<ArrayNode> withoutUpdatesBy(JsonNode live, Set<String> managers) {
        ArrayNode kept = Json.array();
        entries(live)
                .valueStream()
                .filter(entry -> !Json.text(entry, "operation").equals("Update")
                        || entry.has("subresource")
                        || !managers.contains(Json.text(entry, "manager")))
                .forEach(kept::add);
        return kept.size() < entries(live).size() && kept.valueStream().anyMatch(ManagedFields::isOurApply)
                ? Optional.of(kept)
                : Optional.empty();
    }

    /** Who, other than Plumb, last set any of these fields. A field that was removed leaves no record. */
    public static Optional<Manager> lastToSet(JsonNode live, List<List<String>> paths) {
        return entries(live)
                .valueStream()
                .filter(entry -> !Json.text(entry, "manager").equals(Names.FIELD_MANAGER))
                .filter(entry -> paths.stream().anyMatch(path -> covers(entry.path("fieldsV1"), live, path)))
                .map(entry -> new Manager(Json.text(entry, "manager"), Json.text(entry, "time")))
                .max(Comparator.comparing(Manager::time));
    }

    private static boolean covers(JsonNode fields, JsonNode node, List<String> path) {
        if (fields.isMissingNode() || node.isMissingNode()) {
            return false;
        } else if (path.isEmpty() || fields.isEmpty()) {
            return true;
        }
        JsonNode child = Paths.child(node, path.get(0));
        JsonNode below = node.isArray()
                ? ListKeys.of(fields).map(keys -> keys.fieldsOf(child)).orElse(MissingNode.getInstance())
                : fields.path("f:" + path.get(0));
        return covers(below, child, path.subList(1, path.size()));
    }
}
