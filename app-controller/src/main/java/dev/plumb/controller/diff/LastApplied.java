package dev.plumb.controller.diff;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plumb.api.json.Json;
import dev.plumb.api.model.GroupKind;
import dev.plumb.api.model.Names;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.controller.desired.Canonical;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The annotation in which client-side tools record what they applied. Plumb keeps it current, since it is the only
 * record of a field that has left Git once someone else owns that field too.
 */
public final class LastApplied {
    // All annotations of one object share 256 KiB. Some is left for those that others add.
    private static final int ROOM = 240 * 1024;

    private LastApplied() {}

    /** The annotation's value for a desired object, with Secret values blanked; empty where it would not fit. */
    public static Optional<String> text(ObjectNode desired) {
        ObjectNode recorded = desired;
        if (GroupKind.of(desired).equals(GroupKind.SECRET)) {
            recorded = desired.deepCopy();
            for (String map : List.of("data", "stringData")) {
                if (recorded.get(map) instanceof ObjectNode values) {
                    List.copyOf(values.propertyNames()).forEach(key -> values.put(key, ""));
                }
            }
        }
        byte[] json = Json.bytes(recorded);
        boolean fits = json.length * 2 < ROOM
                || json.length + Json.bytes(Json.at(desired, "metadata", "annotations")).length < ROOM;
        return fits ? Optional.of(new String(json, UTF_8)) : Optional.empty();
    }

    static String textOf(JsonNode live) {
        return Json.text(live, "metadata", "annotations", Names.LAST_APPLIED);
    }

    /** What was applied last, normalised like a desired object; an empty object where that is not recorded. */
    public static ObjectNode of(JsonNode live) {
        try {
            if (Json.parse(textOf(live)) instanceof ObjectNode last) {
                Canonical.normalise(last);
                Json.objectAt(last, "metadata").remove(List.of("name", "namespace"));
                return last.without("status");
            }
        } catch (ProblemException garbled) {
            // Anyone can edit the annotation, and one that cannot be read must not stop a sync.
        }
        return Json.object();
    }

    /** The paths in the live object of what was applied last and is no longer desired. */
    public static List<List<String>> removedFields(ObjectNode desired, JsonNode live) {
        String recorded = textOf(live);
        return recorded.isEmpty() || text(desired).filter(recorded::equals).isPresent()
                ? List.of()
                : removedFields(of(live), desired, live);
    }

    public static List<List<String>> removedFields(JsonNode last, JsonNode desired, JsonNode live) {
        List<List<String>> found = new ArrayList<>();
        collect(new Versions(last, desired, live, ManagedFields.union(live)), List.of(), found);
        return found;
    }

    private record Versions(JsonNode last, JsonNode desired, JsonNode live, JsonNode fields) {}

    private static void collect(Versions at, List<String> path, List<List<String>> found) {
        if (at.live().isMissingNode() || at.last().isNull()) {
            return;
        }
        // Others keep their own entries in these, also when Git drops the whole field.
        boolean shared = path.size() == 2 && path.get(0).equals("metadata");
        if (at.desired().isMissingNode() && !shared) {
            if (!at.last().isContainer() || !at.last().isEmpty()) {
                found.add(path);
            }
        } else if (at.last().isObject()) {
            for (var entry : at.last().properties()) {
                String key = entry.getKey();
                collect(
                        new Versions(
                                entry.getValue(),
                                at.desired().path(key),
                                at.live().path(key),
                                at.fields().path("f:" + key)),
                        Paths.append(path, key),
                        found);
            }
        } else if (at.last().isArray()) {
            ListKeys.of(at.fields()).ifPresent(keys -> collectItems(at, keys, path, found));
        }
    }

    private static void collectItems(Versions at, ListKeys keys, List<String> path, List<List<String>> found) {
        if (keys.hasDuplicates(at.last()) || keys.hasDuplicates(at.desired())) {
            return;
        }
        for (JsonNode item : at.last()) {
            JsonNode identity = keys.identityOf(item);
            int index = ListKeys.indexOf(at.live(), identity);
            if (index >= 0) {
                JsonNode live = at.live().path(index);
                JsonNode desired = at.desired()
                        .valueStream()
                        .filter(each -> ListKeys.has(live, keys.identityOf(each)))
                        .findFirst()
                        .orElse(MissingNode.getInstance());
                // A key that is now left to its default has not gone away.
                JsonNode last = item instanceof ObjectNode object && !desired.isMissingNode()
                        ? object.deepCopy().without(keys.names())
                        : item;
                collect(
                        new Versions(last, desired, live, keys.fieldsOf(live)),
                        Paths.append(path, Integer.toString(index)),
                        found);
            }
        }
    }
}
