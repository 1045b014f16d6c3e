package dev.plumb.controller.template;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One statement of a parsed template. */
sealed interface Node {
    record Text(String text) implements Node {}

    /** Prints its pipeline, unless that sets a variable. */
    record Action(Pipeline pipeline) implements Node {}

    record Branch(Keyword keyword, Pipeline pipeline, List<Node> body, List<Node> otherwise) implements Node {}

    record Invoke(String template, @Nullable Pipeline data, int line) implements Node {}

    enum Keyword {
        IF,
        WITH,
        RANGE
    }

    enum Jump implements Node {
        BREAK,
        CONTINUE
    }

    /** Something that has a value. */
    sealed interface Term {}

    record Constant(@Nullable Object value) implements Term {}

    /** The value of the command before, as the last argument. */
    record Piped(@Nullable Object value) implements Term {}

    record Dot() implements Term {}

    record Variable(String name) implements Term {}

    record Call(String name, TemplateFunction function) implements Term {}

    /** Keys or methods, one after another. */
    record Chain(Term receiver, List<String> names) implements Term {}

    /** @param reassigns whether the variables are set with {@code =}, and so exist already */
    record Pipeline(List<String> variables, boolean reassigns, List<Command> commands, int line) implements Term {}

    record Command(Term head, List<Term> arguments) {}
}
