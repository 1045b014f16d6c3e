package dev.plumb.controller.expr;

import dev.plumb.controller.template.CallArguments;
import dev.plumb.controller.template.TemplateFunction;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The variables in reach, and what their evaluation has spent. Each turn of a predicate, the only loop, binds one. */
final class Bindings {
    /** The item that a predicate is looking at. */
    static final String ITEM = "#";

    private static final int MOST_BINDINGS = 100_000;
    private static final long MOST_WORK = 20_000_000;
    private static final int WORK_OF_AN_ITEM = 16;

    private final Function<String, @Nullable Object> values;
    private final AtomicInteger made;
    private final AtomicLong work;

    Bindings(Map<String, ?> variables) {
        this(variables::get, new AtomicInteger(), new AtomicLong());
    }

    private Bindings(Function<String, @Nullable Object> values, AtomicInteger made, AtomicLong work) {
        this.values = values;
        this.made = made;
        this.work = work;
    }

    @Nullable
    Object get(String name) {
        return values.apply(name);
    }

    Bindings with(String name, @Nullable Object value) {
        if (made.incrementAndGet() > MOST_BINDINGS) {
            throw Expression.fault("it looks at more than " + MOST_BINDINGS + " items");
        }
        return new Bindings(wanted -> wanted.equals(name) ? value : get(wanted), made, work);
    }

    /** Calls a function, and counts the texts that it is given and what it makes. */
    @Nullable
    Object call(TemplateFunction function, List<Term> terms) {
        List<@Nullable Object> arguments = ExpressionParser.values(terms, this);
        arguments.stream().filter(String.class::isInstance).forEach(this::spendOn);
        Object result = function.apply(new CallArguments(arguments));
        spendOn(result);
        return result;
    }

    /** Counts one pass over a text, or over the top level of a list or map. */
    void spendOn(@Nullable Object value) {
        if (value instanceof String text) {
            spend(text.length() + 1L);
        } else if (value instanceof List<?> || value instanceof Map<?, ?>) {
            spend((Operators.items(value).size() + 1L) * WORK_OF_AN_ITEM);
        } else {
            spend(1);
        }
    }

    /** @param steps each about as costly as looking at one character */
    void spend(long steps) {
        if (work.addAndGet(steps) > MOST_WORK) {
            throw Expression.fault("it builds or searches too much");
        }
    }
}
