package dev.plumb.controller.expr;

import dev.plumb.api.text.Regex;
import dev.plumb.controller.template.GoDuration;
import dev.plumb.controller.template.GoTime;
import dev.plumb.controller.template.TemplateFunction;
import dev.plumb.controller.template.TemplateObject;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What each operator means. */
final class Operators {
    private static final int LONGEST_TEXT = 1_000_000;

    private Operators() {}

    /** Higher binds tighter; zero for a token that is no binary operator. */
    static int precedence(String token) {
        return switch (token) {
            case "or", "||" -> 10;
            case "and", "&&" -> 15;
            case "==", "!=", "<", "<=", ">", ">=", "in", "matches", "contains", "startsWith", "endsWith" -> 20;
            case "+", "-" -> 30;
            case "*", "/", "%" -> 60;
            case "??" -> 500;
            default -> 0;
        };
    }

    static Term binary(String operator, Term left, Term right) {
        return switch (operator) {
            case "or", "||" -> scope -> truth(left.in(scope)) || truth(right.in(scope));
            case "and", "&&" -> scope -> truth(left.in(scope)) && truth(right.in(scope));
            case "??" -> scope -> Optional.ofNullable(left.in(scope)).orElseGet(() -> right.in(scope));
            default -> scope -> apply(operator, left.in(scope), right.in(scope), scope);
        };
    }

    private static Object apply(String operator, @Nullable Object left, @Nullable Object right, Bindings scope) {
        Stream.of(left, right).filter(String.class::isInstance).forEach(scope::spendOn);
        return switch (operator) {
            case "==" -> equal(left, right, scope);
            case "!=" -> !equal(left, right, scope);
            case "<" -> compare(left, right) < 0;
            case "<=" -> compare(left, right) <= 0;
            case ">" -> compare(left, right) > 0;
            case ">=" -> compare(left, right) >= 0;
            case "in" -> right != null && items(right).stream().anyMatch(item -> equal(item, left, scope));
            case "matches" -> left != null && matches(text(left), text(right), scope);
            case "contains" -> left != null && contains(text(left), text(right), scope);
            case "startsWith" -> left != null && text(left).startsWith(text(right));
            case "endsWith" -> left != null && text(left).endsWith(text(right));
            default -> calculate(operator, left, right);
        };
    }

    static @Nullable Object member(@Nullable Object owner, @Nullable Object key) {
        if (owner instanceof Map<?, ?> map) {
            return map.get(text(key));
        } else if (owner instanceof List<?> list && key instanceof Long index) {
            if (index < -list.size() || index >= list.size()) {
                throw Expression.fault("a list of " + list.size() + " items has no item " + index);
            }
            return list.get(Math.toIntExact(index < 0 ? list.size() + index : index));
        }
        TemplateFunction method = owner instanceof TemplateObject object ? object.method(text(key)) : null;
        if (method == null) {
            throw Expression.fault("cannot read " + (key instanceof String || key instanceof Number ? key : "a member")
                    + (owner == null ? " of nil" : " of that value"));
        }
        return method;
    }

    static boolean truth(@Nullable Object value) {
        return as(Boolean.class, value, "true or false");
    }

    static String text(@Nullable Object value) {
        return as(String.class, value, "a string");
    }

    /** The items of a list, or the keys of a map. */
    static Collection<?> items(@Nullable Object value) {
        return value instanceof Map<?, ?> map ? map.keySet() : as(List.class, value, "a list");
    }

    static <T> T as(Class<T> type, @Nullable Object value, String expected) {
        if (value == null || !type.isInstance(value)) {
            throw Expression.fault("expected " + expected + (value == null ? ", but found nil" : ""));
        }
        return type.cast(value);
    }

    static void allowText(long length) {
        if (length > LONGEST_TEXT) {
            throw Expression.fault("it builds a text of more than " + LONGEST_TEXT + " characters");
        }
    }

    private static boolean matches(String text, String regex, Bindings scope) {
        var pattern = Regex.compile(regex);
        scope.spend((text.length() + 1L) * pattern.programSize());
        return pattern.matcher(text).find();
    }

    private static boolean contains(String text, String part, Bindings scope) {
        // The worst case, in which a processor compares many characters at once.
        scope.spend((long) text.length() * part.length() / 64);
        return text.contains(part);
    }

    // A list may hold another twice at every level, so even a short expression can ask for an endless walk.
    private static boolean equal(@Nullable Object left, @Nullable Object right, Bindings scope) {
        if (left instanceof List<?> ours && right instanceof List<?> theirs) {
            scope.spendOn(ours);
            return ours.size() == theirs.size()
                    && IntStream.range(0, ours.size()).allMatch(i -> equal(ours.get(i), theirs.get(i), scope));
        }
        scope.spendOn(left instanceof String ? left : null);
        boolean ordered = (left instanceof Number && right instanceof Number)
                || (left instanceof GoTime && right instanceof GoTime);
        return ordered ? compare(left, right) == 0 : Objects.equals(left, right);
    }

    private static int compare(@Nullable Object left, @Nullable Object right) {
        if (left instanceof String text) {
            return text.compareTo(text(right));
        } else if (left instanceof GoTime time) {
            return time.time()
                    .toInstant()
                    .compareTo(as(GoTime.class, right, "a time").time().toInstant());
        }
        return Double.compare(number(left).doubleValue(), number(right).doubleValue());
    }

    private static Object calculate(String operator, @Nullable Object left, @Nullable Object right) {
        if (left instanceof String text && operator.equals("+")) {
            allowText((long) text.length() + text(right).length());
            return text + text(right);
        } else if (left instanceof GoTime time && right instanceof GoTime other && operator.equals("-")) {
            return new GoDuration(Duration.between(other.time(), time.time()));
        } else if (left instanceof GoTime time && right instanceof GoDuration span && "+-".contains(operator)) {
            return new GoTime(time.time()
                    .plus(
                            operator.equals("+")
                                    ? span.duration()
                                    : span.duration().negated()));
        }
        Number result = arithmetic(operator, number(left), number(right));
        boolean isDuration = (left instanceof GoDuration || right instanceof GoDuration)
                && !(operator.equals("/") && right instanceof GoDuration);
        return isDuration ? new GoDuration(Duration.ofNanos(result.longValue())) : result;
    }

    private static Number arithmetic(String operator, Number left, Number right) {
        if (left instanceof Long a && right instanceof Long b && !operator.equals("/")) {
            return switch (operator) {
                case "+" -> a + b;
                case "-" -> a - b;
                case "*" -> a * b;
                default -> remainder(a, b);
            };
        }
        return switch (operator) {
            case "+" -> left.doubleValue() + right.doubleValue();
            case "-" -> left.doubleValue() - right.doubleValue();
            case "*" -> left.doubleValue() * right.doubleValue();
            case "/" -> left.doubleValue() / right.doubleValue();
            default -> throw Expression.fault("% takes whole numbers");
        };
    }

    /** A duration counts as its nanoseconds. */
    static Number number(@Nullable Object value) {
        return value instanceof GoDuration span
                ? Long.valueOf(span.duration().toNanos())
                : as(Number.class, value, "a number");
    }

    private static long remainder(long dividend, long divisor) {
        if (divisor == 0) {
            throw Expression.fault("it divides by zero");
        }
        return dividend % divisor;
    }
}
