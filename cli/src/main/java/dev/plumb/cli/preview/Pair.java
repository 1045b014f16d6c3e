package dev.plumb.cli.preview;

import static java.util.Objects.requireNonNullElse;

import dev.plumb.api.json.Json;
import org.jspecify.annotations.Nullable;

/** One Application or ApplicationSet on both sides. A definition is null on the side that lacks it. */
record Pair(
        Definition.Id id,
        @Nullable Definition base,
        @Nullable Definition head,
        Product before,
        Product after) {
    /** The head's definition, or the base's of one that is removed. */
    Definition latest() {
        return requireNonNullElse(head, base);
    }

    boolean isDefinedAlike() {
        return base != null
                && head != null
                && Json.same(base.spec(), head.spec())
                && Json.same(base.marks(), head.marks());
    }
}
