package dev.plumb.controller.expr;

import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The variables in reach. Predicates are the only loops and each turn binds a variable, so binding is what is limited. */
final class Bindings {
    /** The item that a predicate is looking at. */
    static final String ITEM = "#";

    private static final int MOST_BINDINGS = 100_000;

    private final Function<String, @Nullable Object> values;
    private final AtomicInteger made;

    Bindings(Map<String, ?> variables) {
        this(variables::get, new AtomicInteger());
    }

    private Bindings(Function<String, @Nullable Object> values, AtomicInteger made) {
        this.values = values;
        this.made = made;
    }

    @Nullable
    Object get(String name) {
        return values.apply(name);
    }

    Bindings with(String name, @Nullable Object value) {
        if (made.incrementAndGet() > MOST_BINDINGS) {
            throw Expression.fault("it looks at more than " + MOST_BINDINGS + " items");
        }
        return new Bindings(wanted -> wanted.equals(name) ? value : get(wanted), made);
    }
}
