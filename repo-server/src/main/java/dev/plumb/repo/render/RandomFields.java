package dev.plumb.repo.render;

import dev.plumb.api.json.Json;
import dev.plumb.api.source.Manifest;
import dev.plumb.api.source.Rendered;
import dev.plumb.api.text.Digests;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;

/** Compares two runs of one plan, and marks the fields in which they differ. */
final class RandomFields {
    private static final int MOST_NAMED = 5;

    private RandomFields() {}

    static Rendered.Content mark(Rendered.Content first, Rendered.Content second, String inputDigest) {
        if (first.digest().equals(second.digest())) {
            return first;
        }
        List<String> warnings = new ArrayList<>(first.warnings());
        if (first.manifests().size() != second.manifests().size()) {
            warnings.add(
                    "The number of objects differs between two renders of the same inputs. Take the chance out of the chart.");
            return new Rendered.Content(first.type(), first.manifests(), first.digest(), List.copyOf(warnings));
        }
        List<Manifest> manifests = new ArrayList<>();
        List<String> named = new ArrayList<>();
        List<String> steady = new ArrayList<>(List.of(inputDigest));
        for (int i = 0; i < first.manifests().size(); i++) {
            Manifest manifest = first.manifests().get(i);
            ObjectNode tree = manifest.tree();
            List<String> fields = new ArrayList<>();
            JsonNode agreed = agreed(tree, second.manifests().get(i).tree(), JsonPointer.empty(), fields);
            steady.add(Digests.sha256(Json.bytes(Json.sorted(agreed))));
            manifests.add(fields.isEmpty() ? manifest : new Manifest(tree, manifest.origin(), fields));
            String name = (Json.text(tree, "kind") + " " + Json.text(agreed, "metadata", "name")).strip();
            fields.forEach(field -> named.add(field + " of " + name));
        }
        warnings.add(warningAbout(named));
        return new Rendered.Content(first.type(), List.copyOf(manifests), Plan.digestOf(steady), List.copyOf(warnings));
    }

    /** What two trees agree on, with null wherever they do not. Those places are added to the list. */
    private static JsonNode agreed(JsonNode one, JsonNode other, JsonPointer at, List<String> fields) {
        if (one.equals(other)) {
            return one;
        } else if (one.isObject()
                && other.isObject()
                && Set.copyOf(one.propertyNames()).equals(Set.copyOf(other.propertyNames()))) {
            ObjectNode entries = Json.object();
            one.propertyNames()
                    .forEach(key ->
                            entries.set(key, agreed(one.path(key), other.path(key), at.appendProperty(key), fields)));
            return entries;
        } else if (one.isArray() && other.isArray() && one.size() == other.size()) {
            ArrayNode items = Json.array();
            for (int i = 0; i < one.size(); i++) {
                items.add(agreed(one.path(i), other.path(i), at.appendIndex(i), fields));
            }
            return items;
        }
        fields.add(at.toString());
        return NullNode.getInstance();
    }

    private static String warningAbout(List<String> fields) {
        String shown = String.join(", ", fields.subList(0, Math.min(MOST_NAMED, fields.size())));
        return "These fields differ between two renders of the same inputs: " + shown
                + (fields.size() > MOST_NAMED ? " and " + (fields.size() - MOST_NAMED) + " more" : "")
                + ". They keep their live values until the chart or its values change; set them in the values to fix them for good.";
    }
}
