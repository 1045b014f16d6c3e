package dev.plumb.controller.expr;

import org.jspecify.annotations.Nullable;

/** A part of an expression, ready to run. */
@FunctionalInterface
interface Term {
    @Nullable
    Object in(Bindings bindings);
}
