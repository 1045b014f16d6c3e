package dev.plumb.controller.ignore;

import static java.util.Objects.requireNonNull;

import dev.plumb.api.json.Json;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Finds, in any version of an object, the fields that some managers own on its live version. */
final class OwnedFields {
    private final List<List<String>> found = new ArrayList<>();

    private OwnedFields() {}

    static List<List<String>> select(JsonNode object, JsonNode managedFields, Collection<String> managers) {
        Map<Boolean, List<JsonNode>> sets = managedFields
                .valueStream()
                .collect(Collectors.partitioningBy(
                        entry -> managers.contains(Json.text(entry, "manager")),
                        Collectors.mapping(entry -> entry.path("fieldsV1"), Collectors.toList())));
        var owned = new OwnedFields();
        for (JsonNode set : requireNonNull(sets.get(true))) {
            owned.walk(object, set, requireNonNull(sets.get(false)), List.of());
        }
        return owned.found;
    }

    /** @param others what every other manager owns at this place */
    private void walk(JsonNode node, JsonNode set, List<JsonNode> others, List<String> path) {
        for (var member : set.properties()) {
            String name = member.getKey();
            JsonNode beneath = member.getValue();
            List<JsonNode> shared = others.stream()
                    .map(other -> other.path(name))
                    .filter(other -> !other.isEmpty())
                    .toList();
            boolean whole = beneath.isEmpty() || (name.startsWith("k:") && beneath.has("."));
            for (String step : steps(node, name)) {
                if (whole && shared.isEmpty()) {
                    found.add(FieldSelection.below(path, step));
                } else {
                    walk(
                            FieldSelection.at(node, List.of(step)),
                            withoutKeys(name, beneath),
                            shared,
                            FieldSelection.below(path, step));
                }
            }
        }
    }

    // An item that stays must keep the fields that identify it.
    private static JsonNode withoutKeys(String name, JsonNode set) {
        if (!name.startsWith("k:") || !(set.deepCopy() instanceof ObjectNode copy)) {
            return set;
        }
        Json.parse(name.substring(2)).propertyNames().forEach(key -> copy.remove("f:" + key));
        return copy;
    }

    private static List<String> steps(JsonNode node, String member) {
        if (member.startsWith("f:")) {
            return node.has(member.substring(2)) ? List.of(member.substring(2)) : List.of();
        }
        if (!node.isArray() || member.length() < 3) {
            return List.of();
        }
        JsonNode wanted = Json.parse(member.substring(2));
        return IntStream.range(0, node.size())
                .filter(index -> switch (member.charAt(0)) {
                    case 'k' -> hasKeys(node.path(index), wanted);
                    case 'v' -> Json.same(node.path(index), wanted);
                    default -> index == Json.number(wanted);
                })
                .mapToObj(Integer::toString)
                .toList();
    }

    // A port in Git usually leaves out the protocol, which is part of its key.
    private static boolean hasKeys(JsonNode item, JsonNode keys) {
        return keys.properties().stream()
                .allMatch(key -> item.has(key.getKey())
                        ? Json.same(item.path(key.getKey()), key.getValue())
                        : key.getKey().equals("protocol")
                                && Json.text(key.getValue()).equals("TCP"));
    }
}
