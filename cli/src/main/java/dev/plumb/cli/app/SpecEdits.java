package dev.plumb.cli.app;

import dev.plumb.api.config.Durations;
import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.cli.option.InputFiles;
import dev.plumb.cli.option.Pairs;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The ways in which one option changes an object. Each is given the map that holds its field, and the field's name. */
final class SpecEdits {
    interface Edit {
        /** @param values every value given for the option, of which there is at least one */
        void apply(ObjectNode parent, String field, String option, List<String> values);
    }

    private static final Pattern IMAGE_NAME_END = Pattern.compile("=|@|:(?!.*/)");

    private SpecEdits() {}

    /** An empty value removes the field. */
    static void text(ObjectNode parent, String field, String option, List<String> values) {
        if (last(values).isEmpty()) {
            parent.remove(field);
        } else {
            parent.put(field, last(values));
        }
    }

    static void flag(ObjectNode parent, String field, String option, List<String> values) {
        parent.put(field, Boolean.parseBoolean(last(values)));
    }

    static void number(ObjectNode parent, String field, String option, List<String> values) {
        parent.put(field, wholeNumber(option, last(values)));
    }

    static void duration(ObjectNode parent, String field, String option, List<String> values) {
        if (Durations.parseOrSeconds(last(values)).isEmpty()) {
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    option + " " + last(values) + " is not a duration",
                    "Write it like 90s or 5m.");
        }
        parent.put(field, last(values));
    }

    static void list(ObjectNode parent, String field, String option, List<String> values) {
        parent.set(
                field,
                Binder.tree(values.stream().filter(value -> !value.isEmpty()).toList()));
    }

    static void map(ObjectNode parent, String field, String option, List<String> values) {
        Pairs.parse(option, values).forEach(Json.objectAt(parent, field)::put);
    }

    /** The text of a file. It takes the place of structured values, which would override it. */
    static void helmValues(ObjectNode parent, String field, String option, List<String> values) {
        parent.remove("valuesObject");
        parent.put(field, InputFiles.text(Path.of(last(values))));
    }

    /** NAME=VALUE becomes an entry of a list, in place of any of that name. */
    static Edit named(BiConsumer<ObjectNode, String> fill) {
        return (parent, field, option, values) -> Pairs.parse(option, values).forEach((name, value) -> {
            ObjectNode entry = Json.object().put("name", name);
            fill.accept(entry, value);
            put(parent, field, entry, other -> Json.text(other, "name"));
        });
    }

    static void images(ObjectNode parent, String field, String option, List<String> values) {
        values.forEach(image ->
                put(parent, field, Binder.tree(image), other -> IMAGE_NAME_END.split(Json.text(other), 2)[0]));
    }

    /** KEY=VALUE takes the place of any option with that key, and !KEY=VALUE removes it. */
    static void syncOptions(ObjectNode parent, String field, String option, List<String> values) {
        for (String value : values) {
            if (value.startsWith("!")) {
                parent.withArrayProperty(field)
                        .removeIf(other -> Json.text(other).equals(value.substring(1)));
            } else {
                put(parent, field, Binder.tree(value), other -> Json.text(other).split("=", 2)[0]);
            }
        }
    }

    static void automation(ObjectNode parent, String field, String option, List<String> values) {
        switch (last(values).toLowerCase(Locale.ROOT)) {
            case "manual", "none" -> parent.remove(field);
            case "automated", "automatic", "auto" ->
                Json.objectAt(parent, field).remove("enabled");
            default ->
                throw new ProblemException(
                        Reason.INVALID_INPUT, option + " " + last(values) + " is unknown", "Use manual or automated.");
        }
    }

    /** A destination has a server or a name, never both. */
    static void cluster(ObjectNode parent, String field, String option, List<String> values) {
        parent.remove(List.of("server", "name"));
        text(parent, field, option, values);
    }

    static long wholeNumber(String option, String text) {
        try {
            return Long.parseLong(text);
        } catch (NumberFormatException e) {
            throw new ProblemException(Reason.INVALID_INPUT, option + ": " + text + " is not a whole number", "", e);
        }
    }

    private static void put(ObjectNode parent, String field, JsonNode entry, Function<JsonNode, String> identity) {
        ArrayNode list = parent.withArrayProperty(field);
        for (int i = 0; i < list.size(); i++) {
            if (identity.apply(list.path(i)).equals(identity.apply(entry))) {
                list.set(i, entry);
                return;
            }
        }
        list.add(entry);
    }

    private static String last(List<String> values) {
        return values.get(values.size() - 1);
    }
}
