package dev.plumb.controller.template;

import dev.plumb.api.problem.ProblemException;
import org.jspecify.annotations.Nullable;

/** A function that templates call by name, or through {@code call} where it is a value. */
@FunctionalInterface
public interface TemplateFunction {
    /** Returns a template value. A {@link ProblemException} fails the render with its message. */
    @Nullable
    Object apply(CallArguments arguments);

    /** The same function, refusing any other number of arguments. */
    static TemplateFunction taking(int count, TemplateFunction body) {
        return arguments -> {
            if (arguments.size() != count) {
                throw new Failure("wrong number of arguments: want " + count + ", got " + arguments.size());
            }
            return body.apply(arguments);
        };
    }
}
