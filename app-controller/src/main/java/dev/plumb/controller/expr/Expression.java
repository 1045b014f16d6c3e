package dev.plumb.controller.expr;

import static java.util.Objects.requireNonNullElse;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A parsed expression. Immutable, and safe to evaluate from any thread. */
public final class Expression {
    private static final int LONGEST = 10_000;

    private final Term root;

    private Expression(Term root) {
        this.root = root;
    }

    /** Throws for bad syntax or an unknown function. */
    public static Expression parse(String source) {
        if (source.length() > LONGEST) {
            throw fault("it is longer than " + LONGEST + " characters");
        }
        return new Expression(new ExpressionParser(new Tokens(source)).whole());
    }

    /** Throws where it fails on these variables, as by reading a member of nil. */
    public @Nullable Object evaluate(Map<String, ?> variables) {
        try {
            return root.in(new Bindings(variables));
        } catch (ProblemException e) {
            throw e;
        } catch (NumberFormatException e) {
            throw fault("a text that it reads as a number is none");
        } catch (RuntimeException | StackOverflowError e) {
            throw fault(requireNonNullElse(e.getMessage(), "it nests too deeply"));
        }
    }

    static ProblemException fault(String cause) {
        return new ProblemException(Reason.INVALID_INPUT, cause, "");
    }
}
