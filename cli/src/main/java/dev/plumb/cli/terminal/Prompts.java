package dev.plumb.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Locale;

/** Gets the values that a command line left out. */
public final class Prompts {
    private Prompts() {}

    /** The option's value; a line of standard input where that is "-"; or, where it is "", what a person types unseen. */
    public static String secret(Terminal terminal, String given, String label, String option) {
        if (!given.isEmpty()) {
            return given.equals("-") ? line(terminal.in()) : given;
        }
        char[] typed = terminal.console() == null ? null : terminal.console().readPassword("%s: ", label);
        if (typed == null) {
            throw missing(label, option);
        }
        return new String(typed);
    }

    /** The option's value or, where it is "", what a person types. */
    public static String text(Terminal terminal, String given, String label, String option) {
        if (!given.isEmpty()) {
            return given;
        }
        String typed = terminal.console() == null ? null : terminal.console().readLine("%s: ", label);
        if (typed == null) {
            throw missing(label, option);
        }
        return typed.strip();
    }

    // Byte by byte, so that the next line is still there for the next option.
    static String line(InputStream in) {
        try {
            var bytes = new ByteArrayOutputStream();
            for (int next = in.read(); next >= 0 && next != '\n'; next = in.read()) {
                bytes.write(next);
            }
            return bytes.toString(UTF_8).replaceAll("^\uFEFF|\r$", "");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static ProblemException missing(String label, String option) {
        return new ProblemException(
                Reason.INVALID_INPUT,
                "the " + label.toLowerCase(Locale.ROOT) + " is missing",
                "Give " + option + ", or run this on a terminal.");
    }
}
