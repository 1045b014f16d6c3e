package dev.plumb.controller.template;

import dev.plumb.api.config.Settings;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A parsed Go text template. Immutable, and safe to render from any thread. */
public final class GoTemplate {
    /** The key in {@code argocd-cm} for how long one render may take. */
    public static final String TIMEOUT_SETTING = "plumb.template.timeout";

    /** What reading a key that a map lacks gives. */
    public enum MissingKey {
        /** Nothing, which prints as {@code <no value>}, and has nothing below it. */
        INVALID,
        /** The zero of the map's values. */
        ZERO,
        ERROR
    }

    /** @param functions added to Go's and Sprig's, and preferred to them */
    public record Options(Map<String, TemplateFunction> functions, MissingKey missingKey, Duration timeLimit) {
        public static final Options DEFAULT = new Options(Map.of(), MissingKey.INVALID, Duration.ofSeconds(1));

        /** The defaults, with an installation's time limit. */
        public static Options of(Settings settings) {
            return new Options(Map.of(), MissingKey.INVALID, settings.duration(TIMEOUT_SETTING, DEFAULT.timeLimit()));
        }

        public Options withFunctions(Map<String, TemplateFunction> extra) {
            return new Options(extra, missingKey, timeLimit);
        }

        /** Applies one of Go's option strings, such as {@code missingkey=error}. */
        public Options withOption(String option) {
            MissingKey chosen =
                    switch (option) {
                        case "missingkey=default", "missingkey=invalid" -> MissingKey.INVALID;
                        case "missingkey=zero" -> MissingKey.ZERO;
                        case "missingkey=error" -> MissingKey.ERROR;
                        default ->
                            throw new ProblemException(
                                    Reason.INVALID_INPUT,
                                    "\"" + option + "\" is not a template option",
                                    "Use missingkey=error, missingkey=zero or missingkey=default.");
                    };
            return new Options(functions, chosen, timeLimit);
        }
    }

    private final String name;
    private final Parser.Program program;
    private final Options options;

    private GoTemplate(String name, Parser.Program program, Options options) {
        this.name = name;
        this.program = program;
        this.options = options;
    }

    /**
     * @param name leads every error: the field or key that holds the template
     * @throws ProblemException for bad syntax, or an unknown function or variable
     */
    public static GoTemplate parse(String name, String source, Options options) {
        try {
            return new GoTemplate(name, Parser.parse(source, options.functions()), options);
        } catch (Failure failure) {
            throw problem(name, failure);
        }
    }

    /**
     * @param data a template value (see {@link Values}), which the render leaves unchanged
     * @throws ProblemException where the template fails, or passes a limit of time or size
     */
    public String render(@Nullable Object data) {
        return render(data, null);
    }

    /** As {@link #render(Object)}, for output that will be parsed, and whose syntax the data must not reach. */
    public String render(@Nullable Object data, @Nullable Escaper escaper) {
        try {
            return Evaluator.run(program, options, data, escaper);
        } catch (Failure failure) {
            throw problem(name, failure);
        } catch (StackOverflowError overflow) {
            throw problem(name, new Failure(Reason.LIMIT_EXCEEDED, "it is nested too deeply"));
        }
    }

    private static ProblemException problem(String name, Failure failure) {
        return new ProblemException(failure.reason(), name + ": " + failure.getMessage(), "Correct the template.");
    }
}
