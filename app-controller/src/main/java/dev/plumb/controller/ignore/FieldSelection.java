package dev.plumb.controller.ignore;

import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.controller.script.JqPaths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Finds fields that exist in an object. A path is a list of keys, with list indexes as decimal strings. */
public final class FieldSelection {
    private FieldSelection() {}

    /** Throws where a pointer or expression is malformed. */
    public static List<List<String>> select(JsonNode object, List<String> jsonPointers, List<String> jqExpressions) {
        List<List<String>> paths = new ArrayList<>();
        for (String pointer : jsonPointers) {
            resolve(object, steps(pointer), List.of(), paths);
        }
        for (String expression : jqExpressions) {
            JqPaths.select(expression, object)
                    .forEach(path -> resolve(object, path.valueStream().toList(), List.of(), paths));
        }
        return paths.stream().filter(path -> !path.isEmpty()).distinct().toList();
    }

    /** The node at a path, or a missing node. */
    public static JsonNode at(JsonNode object, List<String> path) {
        JsonNode node = object;
        for (String step : path) {
            node = node.isArray() && isIndex(step) ? node.path(Integer.parseInt(step)) : node.path(step);
        }
        return node;
    }

    /** Removes fields in place. Every path means what it meant before the first removal. */
    public static void remove(JsonNode object, Collection<List<String>> paths) {
        var items = new IdentityHashMap<ArrayNode, TreeSet<Integer>>();
        for (List<String> path : paths) {
            JsonNode parent = at(object, path.subList(0, path.size() - 1));
            String last = path.get(path.size() - 1);
            if (parent instanceof ObjectNode map) {
                map.remove(last);
            } else if (parent instanceof ArrayNode list && isIndex(last)) {
                items.computeIfAbsent(list, unused -> new TreeSet<>()).add(Integer.valueOf(last));
            }
        }
        items.forEach((list, indexes) -> indexes.descendingSet().forEach(index -> list.remove(index.intValue())));
    }

    static List<String> below(List<String> path, String step) {
        return Stream.concat(path.stream(), Stream.of(step)).toList();
    }

    private static List<JsonNode> steps(String pointer) {
        if (!pointer.startsWith("/")) {
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    "the JSON pointer \"" + pointer + "\" does not start with /",
                    "Write it like /spec/replicas, with ~1 for a slash in a key.");
        }
        return Arrays.stream(pointer.substring(1).split("/", -1))
                .map(step -> Binder.tree(step.replace("~1", "/").replace("~0", "~")))
                .toList();
    }

    private static void resolve(JsonNode node, List<JsonNode> steps, List<String> path, List<List<String>> found) {
        if (steps.isEmpty()) {
            found.add(path);
            return;
        }
        JsonNode step = steps.get(0);
        List<JsonNode> rest = steps.subList(1, steps.size());
        if (node.isArray()) {
            indexes(step, node.size())
                    .filter(node::has)
                    .forEach(index -> resolve(node.path(index), rest, below(path, Integer.toString(index)), found));
        } else if (step.isString() && node.has(step.stringValue())) {
            resolve(node.path(step.stringValue()), rest, below(path, step.stringValue()), found);
        }
    }

    /** A step into a list is an index, which counts from the end where it is negative, or one of jq's slices. */
    private static IntStream indexes(JsonNode step, int size) {
        if (step.isObject()) {
            return IntStream.range(
                    Math.max(0, index(step.path("start"), size, 0)),
                    Math.min(size, index(step.path("end"), size, size)));
        }
        return IntStream.of(index(step, size, -1));
    }

    private static int index(JsonNode step, int size, int fallback) {
        if (!step.isNumber() && !isIndex(Json.text(step))) {
            return fallback;
        }
        int index = step.isNumber() ? step.numberValue().intValue() : Integer.parseInt(Json.text(step));
        return index < 0 ? size + index : index;
    }

    private static boolean isIndex(String step) {
        return step.matches("-?\\d{1,9}");
    }
}
