package dev.plumb.controller.template;

import static dev.plumb.controller.template.TemplateFunction.taking;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The functions of Go's template language itself. Sprig's {@code slice} replaces Go's. */
final class Builtins {
    /** The evaluator stops reading their arguments at the one that decides. */
    enum Logic implements TemplateFunction {
        AND,
        OR;

        boolean isDecidedBy(@Nullable Object value) {
            return Values.isTrue(value) == (this == OR);
        }

        @Override
        public @Nullable Object apply(CallArguments arguments) {
            return arguments.get(arguments.size() - 1);
        }
    }

    private Builtins() {}

    static @Nullable TemplateFunction find(String name) {
        return switch (name) {
            case "and" -> Logic.AND;
            case "or" -> Logic.OR;
            case "not" -> taking(1, a -> !Values.isTrue(a.get(0)));
            case "len" -> taking(1, a -> Values.length(a.get(0)));
            case "index" -> Builtins::index;
            case "call" -> a -> a.typed(0, TemplateFunction.class, "function").apply(new CallArguments(a.from(1)));
            case "eq" -> a -> equal(a.get(0), a.get(1)) || a.from(2).stream().anyMatch(other -> equal(a.get(0), other));
            case "ne" -> taking(2, a -> !equal(a.get(0), a.get(1)));
            case "lt" -> taking(2, a -> compare(a) < 0);
            case "le" -> taking(2, a -> compare(a) <= 0);
            case "gt" -> taking(2, a -> compare(a) > 0);
            case "ge" -> taking(2, a -> compare(a) >= 0);
            case "print" -> a -> print(a.from(0));
            case "println" -> a -> ListFunctions.join(" ", a.from(0)) + "\n";
            case "printf" -> a -> Printf.format(a.text(0), a.from(1));
            case "html" -> a -> Quoting.html(printForEscaping(a));
            case "js" -> a -> Quoting.javaScript(printForEscaping(a));
            case "urlquery" -> a -> Quoting.query(printForEscaping(a));
            default -> null;
        };
    }

    private static @Nullable Object index(CallArguments arguments) {
        Object value = arguments.get(0);
        for (Object key : arguments.from(1)) {
            value = item(value, key);
        }
        return value;
    }

    static @Nullable Object item(@Nullable Object collection, @Nullable Object key) {
        if (collection instanceof Map<?, ?> map && key instanceof String) {
            return map instanceof StringMap strings ? strings.getOrDefault(key, "") : map.get(key);
        } else if (key instanceof Long position && (collection instanceof List<?> || collection instanceof String)) {
            if (position < 0 || position >= Values.length(collection)) {
                throw new Failure("index " + position + " is out of range");
            }
            return collection instanceof List<?> list
                    ? list.get(position.intValue())
                    : (Object) Byte.toUnsignedLong(((String) collection).getBytes(UTF_8)[position.intValue()]);
        }
        throw new Failure("cannot index " + Values.typeName(collection) + " with " + Values.typeName(key));
    }

    private static boolean equal(@Nullable Object a, @Nullable Object b) {
        if (a == null || b == null) {
            return a == null && b == null;
        } else if (a instanceof List<?> || a instanceof Map<?, ?> || a.getClass() != b.getClass()) {
            throw incomparable(a, b);
        }
        return (a instanceof Double x && b instanceof Double y) ? x.doubleValue() == y.doubleValue() : a.equals(b);
    }

    private static int compare(CallArguments arguments) {
        Object a = arguments.get(0);
        Object b = arguments.get(1);
        if (a instanceof Long x && b instanceof Long y) {
            return x.compareTo(y);
        } else if (a instanceof Double x && b instanceof Double y) {
            return Double.compare(x + 0.0, y + 0.0);
        } else if (a instanceof String x && b instanceof String y) {
            return Values.ORDER.compare(x, y);
        }
        throw incomparable(a, b);
    }

    private static Failure incomparable(@Nullable Object a, @Nullable Object b) {
        return new Failure("cannot compare " + Values.typeName(a) + " with " + Values.typeName(b));
    }

    private static String printForEscaping(CallArguments arguments) {
        return print(arguments.from(0).stream()
                .map(value -> value == null ? "<no value>" : value)
                .toList());
    }

    private static String print(List<?> values) {
        Values.checkSize(values);
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < values.size(); i++) {
            boolean gap = i > 0 && !(values.get(i - 1) instanceof String) && !(values.get(i) instanceof String);
            text.append(gap ? " " : "").append(Values.print(values.get(i)));
        }
        return text.toString();
    }
}
