package dev.plumb.controller.expr;

import dev.plumb.controller.template.TemplateFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns tokens into terms, by precedence climbing. */
final class ExpressionParser {
    private static final int DEEPEST = 100;
    private static final int NEGATION = 50;
    private static final int SIGN = 90;

    /** One member access or call in a chain. An optional one ends the whole chain at nil. */
    private record Link(boolean optional, BiFunction<@Nullable Object, Bindings, @Nullable Object> step) {}

    private final Tokens tokens;
    private int depth;

    ExpressionParser(Tokens tokens) {
        this.tokens = tokens;
    }

    Term whole() {
        Term term = expression();
        tokens.expect("");
        return term;
    }

    private Term expression() {
        if (tokens.take("let")) {
            String name = tokens.name();
            tokens.expect("=");
            Term value = nested(this::expression);
            tokens.expect(";");
            Term body = nested(this::expression);
            return scope -> body.in(scope.with(name, value.in(scope)));
        }
        Term first = binary(0);
        while (tokens.take("|")) {
            first = call(tokens.name(), List.of(first));
        }
        return tokens.take("?") ? choice(first) : first;
    }

    private Term choice(Term condition) {
        Term then = nested(this::expression);
        tokens.expect(":");
        Term otherwise = nested(this::expression);
        return scope -> Operators.truth(condition.in(scope)) ? then.in(scope) : otherwise.in(scope);
    }

    private Term nested(Supplier<Term> part) {
        if (++depth > DEEPEST) {
            throw Expression.fault("it nests more than " + DEEPEST + " levels deep");
        }
        Term term = part.get();
        depth--;
        return term;
    }

    private Term binary(int weakest) {
        return nested(() -> operations(weakest));
    }

    private Term operations(int weakest) {
        Term left = unary();
        while (Operators.precedence(tokens.peek(tokens.peek(0).equals("not") ? 1 : 0)) > weakest) {
            boolean negated = tokens.take("not");
            String operator = tokens.next();
            Term result = Operators.binary(operator, left, binary(Operators.precedence(operator)));
            left = negated ? negation(result) : result;
        }
        return left;
    }

    private Term unary() {
        if (tokens.take("!") || tokens.take("not")) {
            return negation(binary(NEGATION));
        }
        return tokens.take("-") ? Operators.binary("*", scope -> -1L, binary(SIGN)) : chain(primary());
    }

    private static Term negation(Term operand) {
        return scope -> !Operators.truth(operand.in(scope));
    }

    private Term primary() {
        String token = tokens.peek(0);
        if (token.equals(".") || tokens.take(Bindings.ITEM)) {
            return scope -> scope.get(Bindings.ITEM);
        } else if (tokens.take("(")) {
            return until(")");
        } else if (tokens.take("{")) {
            return until("}");
        } else if (tokens.take("[")) {
            List<Term> items = list("]");
            return scope -> values(items, scope);
        } else if (Tokens.isString(token)) {
            String text = Tokens.unquote(tokens.next());
            return scope -> text;
        } else if (!token.isEmpty() && Character.isDigit(token.charAt(0))) {
            Object number = number(tokens.next().replace("_", ""));
            return scope -> number;
        }
        return switch (tokens.name()) {
            case "true" -> scope -> true;
            case "false" -> scope -> false;
            case "nil" -> scope -> null;
            default -> tokens.peek(0).equals("(") ? call(token, List.of()) : scope -> scope.get(token);
        };
    }

    private static Object number(String digits) {
        if (digits.matches("\\d{1,18}")) {
            return Long.valueOf(digits);
        }
        return Double.valueOf(digits);
    }

    private Term call(String name, List<Term> piped) {
        tokens.expect("(");
        return ExpressionFunctions.call(
                name, Stream.concat(piped.stream(), list(")").stream()).toList());
    }

    private Term chain(Term start) {
        List<Link> links = new ArrayList<>();
        while (List.of(".", "?.", "[", "(").contains(tokens.peek(0))) {
            links.add(link());
        }
        return scope -> {
            scope.spend(links.size() + 1L);
            Object value = start.in(scope);
            for (Link link : links) {
                if (value == null && link.optional()) {
                    return null;
                }
                value = link.step().apply(value, scope);
            }
            return value;
        };
    }

    private Link link() {
        if (tokens.take("(")) {
            List<Term> arguments = list(")");
            return new Link(
                    false,
                    (function, scope) ->
                            scope.call(Operators.as(TemplateFunction.class, function, "a function"), arguments));
        }
        boolean optional = tokens.take("?.");
        if (tokens.take("[")) {
            Term key = until("]");
            return new Link(optional, (owner, scope) -> Operators.member(owner, key.in(scope)));
        }
        tokens.take(".");
        String name = tokens.name();
        return new Link(optional, (owner, scope) -> Operators.member(owner, name));
    }

    private Term until(String close) {
        Term term = expression();
        tokens.expect(close);
        return term;
    }

    private List<Term> list(String close) {
        List<Term> items = new ArrayList<>();
        while (!tokens.take(close)) {
            items.add(expression());
            if (!tokens.peek(0).equals(close)) {
                tokens.expect(",");
            }
        }
        return items;
    }

    static List<@Nullable Object> values(List<Term> terms, Bindings scope) {
        List<@Nullable Object> values = new ArrayList<>();
        terms.forEach(term -> values.add(term.in(scope)));
        scope.spendOn(values);
        return values;
    }
}
