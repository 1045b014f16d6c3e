package dev.plumb.controller.diff;

import dev.plumb.api.json.Json;
import dev.plumb.api.model.GroupKind;
import dev.plumb.controller.desired.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Makes a desired object agree with the live one about fields whose live values are to stay. */
public final class KeptFields {
    private KeptFields() {}

    /**
     * Edits the desired object in place.
     *
     * @param inDesired the kept paths as found in the desired object
     * @param inLive the kept paths as found in the live object
     */
    public static void keep(
            ObjectNode desired, List<List<String>> inDesired, JsonNode live, List<List<String>> inLive) {
        JsonNode last = inLive.isEmpty() ? Json.object() : LastApplied.of(live);
        for (List<String> path : inLive) {
            Paths.translate(path, live, desired)
                    .filter(there ->
                            !there.isEmpty() && Paths.get(desired, there).isMissingNode())
                    // Otherwise a field that Git lacks stays by itself.
                    .filter(there -> crossesList(desired, there)
                            || !Paths.get(last, there).isMissingNode())
                    .filter(there -> Paths.get(desired, Paths.parent(there)).isObject())
                    .ifPresent(there -> Paths.set(desired, there, Paths.get(live, path)));
        }
        List<List<String>> absent = new ArrayList<>();
        for (List<String> path : inDesired) {
            // An item that is new in Git has no live values to keep.
            Paths.translate(path, desired, live)
                    .filter(there -> !there.isEmpty())
                    .ifPresent(there -> {
                        JsonNode value = Paths.get(live, there);
                        if (!value.isMissingNode()) {
                            Paths.set(desired, path, value);
                        } else if (!Paths.get(live, Paths.parent(there)).isMissingNode()) {
                            absent.add(path);
                        }
                    });
        }
        Paths.removeAll(desired, absent);
    }

    private static boolean crossesList(JsonNode root, List<String> path) {
        return IntStream.range(0, path.size())
                .anyMatch(length -> Paths.get(root, path.subList(0, length)).isArray());
    }

    /** Keeps the live values of a chart's random fields for as long as they come from the same inputs. */
    public static void keepRandom(ObjectNode desired, Target target, JsonNode live) {
        String render = Json.text(live, "metadata", "annotations", Target.RENDER_ANNOTATION);
        if (!render.isEmpty() && !render.equals(target.contentDigest())) {
            return;
        }
        for (String pointer : target.manifest().randomFields()) {
            List<String> path = Paths.ofPointer(
                    target.key().is(GroupKind.SECRET) ? pointer.replaceFirst("^/stringData", "/data") : pointer);
            Paths.translate(path, desired, live)
                    .map(there -> Paths.get(live, there))
                    .filter(value -> !path.isEmpty() && !value.isMissingNode())
                    .ifPresent(value -> Paths.set(desired, path, value));
        }
    }
}
