package dev.plumb.controller.appset.generate;

import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.json.RecordShape;
import dev.plumb.api.model.ApplicationSet;
import dev.plumb.api.model.Generator;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.text.LabelSelector;
import dev.plumb.controller.appset.render.Templating;
import dev.plumb.controller.template.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Runs the generators of one ApplicationSet once, and combines their parameters. Any failure fails the whole. */
public final class Generators {
    /** The key in {@code argocd-cm} for the most Applications that one set may have. */
    public static final String LIMIT_SETTING = "plumb.applicationset.limit";

    /** The parameter sets of one generator, and the template that it brings. */
    public record Batch(List<Map<String, Object>> parameterSets, JsonNode template) {}

    private static final int DEFAULT_LIMIT = 10_000;
    private static final int DEEPEST = 2;
    private static final List<String> KINDS =
            List.of("list", "clusters", "git", "scmProvider", "pullRequest", "matrix", "merge", "plugin");

    // A selector may thin out a larger product afterwards.
    private static final int ROOM_BEFORE_SELECTORS = 10;

    private final ApplicationSet set;
    private final Surroundings surroundings;
    private final Templating templating;
    private final long limit;

    // A matrix often runs the same second child for every set of its first.
    private final Map<JsonNode, List<Map<String, Object>>> answered = new HashMap<>();

    private Generators(ApplicationSet set, Surroundings surroundings, Templating templating) {
        this.set = set;
        this.surroundings = surroundings;
        this.templating = templating;
        limit = surroundings.installation().settings().number(LIMIT_SETTING, DEFAULT_LIMIT);
    }

    public static List<Batch> run(ApplicationSet set, Surroundings surroundings, Templating templating) {
        return new Generators(set, surroundings, templating).all();
    }

    private List<Batch> all() {
        List<Batch> batches = new ArrayList<>();
        long count = 0;
        for (int i = 0; i < set.spec().generators().size(); i++) {
            ObjectNode entry = Binder.write(set.spec().generators().get(i));
            String place = "generators[" + i + "]";
            for (String kind : kindsIn(entry, place)) {
                Batch batch =
                        new Batch(run(new Site(entry, kind, place, Map.of(), 0)), Json.at(entry, kind, "template"));
                batches.add(batch);
                count += batch.parameterSets().size();
                checkCount(count, limit);
            }
        }
        return batches;
    }

    /**
     * One generator where it stands.
     *
     * @param outer the parameters of the matrices that it is a second child of. They are handed down, and each leaf is
     *     rendered once, so that a value is never taken for a template.
     */
    private record Site(JsonNode entry, String kind, String place, Map<String, Object> outer, int depth) {
        JsonNode body() {
            return entry.path(kind);
        }

        String subject() {
            return place + "." + kind;
        }
    }

    private static List<String> kindsIn(JsonNode entry, String place) {
        for (String key : entry.propertyNames()) {
            if (!KINDS.contains(key)
                    && !key.equals("selector")
                    && !entry.path(key).isNull()) {
                throw new ProblemException(
                        Reason.UNSUPPORTED, place + ": Plumb has no " + key + " generator", useOneOf());
            }
        }
        List<String> kinds = KINDS.stream().filter(entry::hasNonNull).toList();
        if (kinds.isEmpty()) {
            throw new ProblemException(
                    Reason.INVALID_INPUT, place + " names no generator that Plumb knows", useOneOf());
        }
        return kinds;
    }

    private static String useOneOf() {
        return "Use one of " + String.join(", ", KINDS) + ".";
    }

    private List<Map<String, Object>> run(Site site) {
        List<Map<String, Object>> sets =
                switch (site.kind()) {
                    case "matrix" -> matrix(site);
                    case "merge" -> merge(site);
                    default -> leaf(site);
                };
        JsonNode written = withOuter(site, site.entry().path("selector"), site.place() + ".selector");
        LabelSelector selector = about(site.place(), () -> LabelSelector.of(written));
        return selector.isEmpty()
                ? sets
                : sets.stream()
                        .filter(one -> selector.matches(Templating.flatten(one)))
                        .toList();
    }

    private List<Map<String, Object>> child(Site parent, int index, Map<String, Object> outer) {
        String place = parent.subject() + ".generators[" + index + "]";
        JsonNode entry = parent.body().path("generators").path(index);
        List<String> kinds = kindsIn(entry, place);
        if (kinds.size() > 1) {
            throw new ProblemException(
                    Reason.INVALID_INPUT, place + " holds " + String.join(" and ", kinds), "Give each its own entry.");
        } else if (parent.depth() >= DEEPEST) {
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    parent.subject() + " is nested too deeply",
                    "Nest matrix and merge one level at most.");
        }
        return run(new Site(entry, kinds.get(0), place, outer, parent.depth() + 1));
    }

    private List<Map<String, Object>> matrix(Site site) {
        int children = site.body().path("generators").size();
        if (children != 2) {
            throw new ProblemException(
                    Reason.INVALID_INPUT, site.subject() + " has " + children + " generators", "Give it exactly two.");
        }
        List<Map<String, Object>> pairs = new ArrayList<>();
        for (Map<String, Object> first : child(site, 0, site.outer())) {
            for (Map<String, Object> second : child(site, 1, Values.merged(first, site.outer()))) {
                pairs.add(about(site.subject(), () -> Combinations.pair(first, second, templating)));
                checkCount(pairs.size(), limit * ROOM_BEFORE_SELECTORS);
            }
        }
        return pairs;
    }

    private List<Map<String, Object>> merge(Site site) {
        List<List<Map<String, Object>>> children = IntStream.range(
                        0, site.body().path("generators").size())
                .mapToObj(i -> child(site, i, site.outer()))
                .toList();
        JsonNode keys = withOuter(site, site.body().path("mergeKeys"), site.subject() + ".mergeKeys");
        return about(site.subject(), () -> Combinations.merge(children, Binder.readList(keys, String.class)));
    }

    private List<Map<String, Object>> leaf(Site site) {
        ObjectNode entry = Json.object().set(site.kind(), site.outer().isEmpty() ? site.body() : interpolated(site));
        return answered.computeIfAbsent(
                entry,
                key -> about(site.subject(), () -> {
                    checkFields(site);
                    List<Map<String, Object>> sets =
                            Leaves.run(Binder.read(entry, Generator.class), set, surroundings, templating);
                    checkCount(sets.size(), limit * ROOM_BEFORE_SELECTORS);
                    return sets;
                }));
    }

    /** No schema checks a nested generator, and a misspelt field would silently generate less. */
    private static void checkFields(Site site) {
        RecordShape.Part kind = RecordShape.of(Generator.class).parts().stream()
                .filter(part -> part.name().equals(site.kind()))
                .findFirst()
                .orElseThrow();
        List<String> known = RecordShape.of((Class<?>) kind.type()).parts().stream()
                .map(RecordShape.Part::name)
                .toList();
        for (String field : site.body().propertyNames()) {
            if (!known.contains(field)) {
                throw new ProblemException(
                        Reason.INVALID_INPUT, "there is no field " + field, "Use " + String.join(", ", known) + ".");
            }
        }
    }

    private JsonNode interpolated(Site site) {
        ObjectNode body = Json.object();
        for (var field : site.body().properties()) {
            String place = site.subject() + "." + field.getKey();
            JsonNode value = field.getValue();
            body.set(
                    field.getKey(),
                    switch (field.getKey()) {
                        case "values", "template" -> value;
                        case "elementsYaml" -> elementsYaml(place, Json.text(value), site.outer());
                        default -> templating.tree(place, value, site.outer());
                    });
        }
        return body;
    }

    /** A field that holds nothing but one parameter asks for that parameter to be read as YAML. */
    private JsonNode elementsYaml(String place, String text, Map<String, Object> outer) {
        JsonNode elements = templating.yaml(place, text, outer);
        return StringNode.valueOf(
                elements.isMissingNode() ? "" : elements.isString() ? elements.stringValue() : Json.compact(elements));
    }

    private JsonNode withOuter(Site site, JsonNode node, String place) {
        return site.outer().isEmpty() ? node : templating.tree(place, node, site.outer());
    }

    private void checkCount(long count, long most) {
        if (count > most) {
            throw new ProblemException(
                    Reason.LIMIT_EXCEEDED,
                    "the generators give more than the limit of " + limit + " Applications",
                    "Split the set, or raise " + LIMIT_SETTING + " in argocd-cm.");
        }
    }

    private static <T> T about(String subject, Supplier<T> work) {
        try {
            return work.get();
        } catch (ProblemException e) {
            throw new ProblemException(e.problem().about(subject), e);
        }
    }
}
