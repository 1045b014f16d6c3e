package dev.plumb.api.text;

import static java.util.Objects.requireNonNullElse;

import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Field;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** A Kubernetes label selector. An empty one selects everything; a malformed one is refused when it is made. */
public record LabelSelector(List<Requirement> requirements) {
    static final LabelSelector EVERYTHING = new LabelSelector(List.of());

    private static final String WORD = "[^\\s=!,()<>]";
    private static final Pattern TERM = Pattern.compile("\\s*+(!?)\\s*+(" + WORD + "++)\\s*+(?:(==|=|!=|<|>)\\s*+("
            + WORD + "*+)|(in|notin)\\s*+\\(([^()]*+)\\))?\\s*+(,|$)");

    public enum Operator {
        IN,
        NOT_IN,
        EXISTS,
        DOES_NOT_EXIST,
        GREATER_THAN,
        LESS_THAN
    }

    public record Requirement(String key, Operator operator, List<String> values) {
        boolean holds(Map<String, String> labels) {
            String value = labels.get(key);
            return switch (operator) {
                case IN -> value != null && values.contains(value);
                case NOT_IN -> value == null || !values.contains(value);
                case EXISTS -> value != null;
                case DOES_NOT_EXIST -> value == null;
                case GREATER_THAN -> value != null && isNumber(value) && difference(value) > 0;
                case LESS_THAN -> value != null && isNumber(value) && difference(value) < 0;
            };
        }

        private long difference(String value) {
            return Long.parseLong(value) - Long.parseLong(values.get(0));
        }
    }

    /** The structured form, for use as a component of a model record. */
    public record Spec(Map<String, String> matchLabels, List<Expression> matchExpressions) {}

    public record Expression(
            @Field(required = true) String key,
            @Field(required = true) String operator,
            List<String> values) {}

    /** Reads {@code matchLabels} and {@code matchExpressions}. */
    public static LabelSelector of(JsonNode selector) {
        return of(Binder.read(selector, Spec.class));
    }

    public static LabelSelector of(Spec selector) {
        List<Requirement> all = new ArrayList<>();
        selector.matchLabels().forEach((key, value) -> all.add(new Requirement(key, Operator.IN, List.of(value))));
        selector.matchExpressions().forEach(expression -> all.add(requirement(expression)));
        return new LabelSelector(List.copyOf(all));
    }

    /** Reads the form that kubectl takes: {@code tier=web,env in (a,b),!legacy}. */
    public static LabelSelector parse(String text) {
        if (text.isBlank()) {
            return EVERYTHING;
        }
        List<Requirement> all = new ArrayList<>();
        Matcher term = TERM.matcher(text);
        int at = 0;
        do {
            if (!term.region(at, text.length()).lookingAt()) {
                throw malformed(text);
            }
            all.add(requirement(term, text));
            at = term.end();
        } while (!term.group(7).isEmpty());
        return new LabelSelector(List.copyOf(all));
    }

    public boolean matches(Map<String, String> labels) {
        return requirements.stream().allMatch(requirement -> requirement.holds(labels));
    }

    public boolean isEmpty() {
        return requirements.isEmpty();
    }

    private static Requirement requirement(Expression expression) {
        Operator operator =
                switch (expression.operator()) {
                    case "In" -> Operator.IN;
                    case "NotIn" -> Operator.NOT_IN;
                    case "Exists" -> Operator.EXISTS;
                    case "DoesNotExist" -> Operator.DOES_NOT_EXIST;
                    default ->
                        throw invalid(
                                "has the unknown operator \"" + expression.operator() + "\"",
                                "Use In, NotIn, Exists or DoesNotExist.");
                };
        boolean takesValues = operator == Operator.IN || operator == Operator.NOT_IN;
        if (expression.key().isEmpty()) {
            throw invalid("has an expression without a key", "Name the label.");
        }
        if (takesValues == expression.values().isEmpty()) {
            throw invalid(
                    "on \"" + expression.key() + "\" has " + (takesValues ? "no values" : "values") + " for "
                            + expression.operator(),
                    "Give values with In and NotIn, and only with them.");
        }
        return new Requirement(expression.key(), operator, expression.values());
    }

    private static Requirement requirement(Matcher term, String text) {
        boolean negated = !term.group(1).isEmpty();
        String key = term.group(2);
        String operator = requireNonNullElse(term.group(3), requireNonNullElse(term.group(5), ""));
        if (operator.isEmpty()) {
            return new Requirement(key, negated ? Operator.DOES_NOT_EXIST : Operator.EXISTS, List.of());
        }
        List<String> values = Arrays.stream(
                        requireNonNullElse(term.group(4), term.group(6)).split(",", -1))
                .map(String::strip)
                .toList();
        if (negated || ("<>".contains(operator) && !isNumber(values.get(0)))) {
            throw malformed(text);
        }
        return new Requirement(
                key,
                switch (operator) {
                    case "!=", "notin" -> Operator.NOT_IN;
                    case ">" -> Operator.GREATER_THAN;
                    case "<" -> Operator.LESS_THAN;
                    default -> Operator.IN;
                },
                values);
    }

    private static boolean isNumber(String text) {
        return text.matches("-?\\d{1,18}");
    }

    private static ProblemException malformed(String text) {
        return invalid("\"" + text + "\" is malformed", "Write it like tier=web,env in (test,prod),!legacy.");
    }

    private static ProblemException invalid(String cause, String remedy) {
        return new ProblemException(Reason.INVALID_INPUT, "the label selector " + cause, remedy);
    }
}
