package dev.plumb.controller.appset.generate;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.controller.appset.render.Templating;
import dev.plumb.controller.template.Values;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** How matrix and merge put parameter sets together. */
final class Combinations {
    private Combinations() {}

    static Map<String, Object> pair(Map<String, Object> first, Map<String, Object> second, Templating templating) {
        if (!templating.isNested()) {
            first.forEach((key, value) -> {
                if (second.containsKey(key) && !Objects.equals(value, second.get(key))) {
                    throw new ProblemException(
                            Reason.INVALID_INPUT,
                            "both generators set " + key + ", to different values",
                            "Rename one of them; a Git generator takes a pathParamPrefix.");
                }
            });
        }
        return Values.merged(second, first);
    }

    static List<Map<String, Object>> merge(List<List<Map<String, Object>>> children, List<String> keys) {
        if (children.size() < 2 || keys.isEmpty()) {
            throw new ProblemException(
                    Reason.INVALID_INPUT, "it needs two or more generators, and mergeKeys", "Add what is missing.");
        }
        Map<List<?>, Map<String, Object>> merged = byKeys(children.get(0), keys);
        for (List<Map<String, Object>> later : children.subList(1, children.size())) {
            byKeys(later, keys)
                    .forEach((key, over) -> merged.computeIfPresent(key, (same, under) -> Values.merged(under, over)));
        }
        return List.copyOf(merged.values());
    }

    private static Map<List<?>, Map<String, Object>> byKeys(List<Map<String, Object>> sets, List<String> keys) {
        Map<List<?>, Map<String, Object>> indexed = new LinkedHashMap<>();
        for (Map<String, Object> set : sets) {
            List<?> values = keys.stream().map(set::get).toList();
            if (indexed.put(values, set) != null) {
                throw new ProblemException(
                        Reason.INVALID_INPUT,
                        "one generator gives two parameter sets whose " + keys + " are " + Values.print(values),
                        "Choose mergeKeys that tell them apart. Under goTemplate they must be top-level parameters.");
            }
        }
        return indexed;
    }
}
