package dev.plumb.controller.expr;

import dev.plumb.api.config.Durations;
import dev.plumb.api.json.Json;
import dev.plumb.controller.template.GoDuration;
import dev.plumb.controller.template.GoTime;
import dev.plumb.controller.template.TemplateFunction;
import dev.plumb.controller.template.Values;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The functions that an expression may call by name. */
final class ExpressionFunctions {
    private static final Set<String> WITH_PREDICATE =
            Set.of("any", "all", "none", "one", "count", "filter", "find", "map");

    private static final long LONGEST_SEARCH = 20_000_000;

    private ExpressionFunctions() {}

    static Term call(String name, List<Term> arguments) {
        if (!WITH_PREDICATE.contains(name)) {
            TemplateFunction function = plain(name);
            return scope -> scope.call(function, arguments);
        } else if (arguments.size() != 2) {
            throw Expression.fault(name + " takes a list and a predicate");
        }
        return scope -> overItems(name, Operators.items(arguments.get(0).in(scope)), item -> arguments
                .get(1)
                .in(scope.with(Bindings.ITEM, item)));
    }

    private static @Nullable Object overItems(
            String name, Collection<?> items, Function<Object, @Nullable Object> body) {
        Predicate<Object> holds = item -> Operators.truth(body.apply(item));
        return switch (name) {
            case "any" -> items.stream().anyMatch(holds);
            case "all" -> items.stream().allMatch(holds);
            case "none" -> items.stream().noneMatch(holds);
            case "one" -> items.stream().filter(holds).count() == 1;
            case "count" -> items.stream().filter(holds).count();
            case "filter" -> items.stream().filter(holds).toList();
            case "find" -> items.stream().filter(holds).findFirst().orElse(null);
            default -> items.stream().map(body).toList();
        };
    }

    private static TemplateFunction plain(String name) {
        return switch (name) {
            case "len" ->
                a -> a.get(0) instanceof String text
                        ? text.codePoints().count()
                        : Operators.items(a.get(0)).size();
            case "first" -> a -> Operators.items(a.get(0)).isEmpty() ? null : Operators.member(a.get(0), 0L);
            case "last" -> a -> Operators.items(a.get(0)).isEmpty() ? null : Operators.member(a.get(0), -1L);
            case "keys" ->
                a -> Operators.items(a.get(0)).stream()
                        .map(Operators::text)
                        .sorted()
                        .toList();
            case "get" -> a -> a.get(0) == null ? null : Operators.member(a.get(0), a.get(1));
            case "lower" -> a -> a.text(0).toLowerCase(Locale.ROOT);
            case "upper" -> a -> a.text(0).toUpperCase(Locale.ROOT);
            case "trim" -> a -> a.text(0).strip();
            case "hasPrefix" -> a -> a.text(0).startsWith(a.text(1));
            case "hasSuffix" -> a -> a.text(0).endsWith(a.text(1));
            case "split" -> a -> split(a.text(0), a.text(1));
            case "join" -> a -> join(Operators.items(a.get(0)), a.size() > 1 ? a.text(1) : "");
            case "string" -> a -> Values.print(a.get(0));
            case "toJSON" -> a -> Json.compact(Values.toTree(a.get(0)));
            case "int" ->
                a -> a.get(0) instanceof String text
                        ? Long.parseLong(text)
                        : Operators.number(a.get(0)).longValue();
            case "float" ->
                a -> a.get(0) instanceof String text
                        ? Double.parseDouble(text)
                        : Operators.number(a.get(0)).doubleValue();
            case "now" -> a -> GoTime.at(Instant.now());
            case "date" -> a -> new GoTime(ZonedDateTime.parse(a.text(0)));
            case "duration" ->
                a -> new GoDuration(Durations.parse(a.text(0))
                        .orElseThrow(() -> Expression.fault("expected a duration such as 90s")));
            default -> throw Expression.fault("unknown function " + name);
        };
    }

    private static List<String> split(String text, String separator) {
        if ((long) text.length() * separator.length() > LONGEST_SEARCH) {
            throw Expression.fault("it searches too much");
        }
        return List.of(text.split(Pattern.quote(separator), -1));
    }

    private static String join(Collection<?> items, String separator) {
        Operators.allowText(items.stream()
                .mapToLong(item -> (long) Operators.text(item).length() + separator.length())
                .sum());
        return items.stream().map(Operators::text).collect(Collectors.joining(separator));
    }
}
