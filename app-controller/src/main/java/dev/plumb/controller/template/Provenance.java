package dev.plumb.controller.template;

import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Remembers, by identity, which strings of one render the template's author made, so that the rest can be escaped. */
final class Provenance {
    private final @Nullable Escaper escaper;
    private final Set<Object> authored = Collections.newSetFromMap(new IdentityHashMap<>(2));

    /** With no escaper it does nothing. */
    Provenance(@Nullable Escaper escaper) {
        this.escaper = escaper;
    }

    void written(@Nullable Object literal) {
        if (escaper != null && literal instanceof String) {
            authored.add(literal);
        }
    }

    void made(@Nullable Object result, String function, List<?> arguments) {
        if (escaper != null && result instanceof String text && !escaper.isHarmless(text)) {
            // A decoder turns harmless data into any text at all.
            boolean decoded = function.endsWith("dec") || function.endsWith("romJson");
            Values.checkSize(arguments);
            if (escaper.isEncoded(function, text) || (!decoded && isSafe(arguments, escaper))) {
                authored.add(text);
            }
        }
    }

    String print(Object value) {
        String text = Values.print(value);
        return escaper == null || isSafe(value, escaper) ? text : escaper.escape(text);
    }

    private boolean isSafe(@Nullable Object value, Escaper rules) {
        if (value instanceof Collection<?> items) {
            return items.stream().allMatch(item -> isSafe(item, rules));
        } else if (value instanceof Map<?, ?> map) {
            return isSafe(map.keySet(), rules) && isSafe(map.values(), rules);
        }
        return !(value instanceof String text) || authored.contains(text) || rules.isHarmless(text);
    }
}
