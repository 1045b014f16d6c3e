package dev.plumb.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The streams and environment of one run. A command or mixin gets it by declaring a constructor that takes it.
 *
 * @param out results; flushed at each println
 * @param err progress, warnings and errors
 * @param attended whether a person is at standard input
 * @param console where a password can be typed unseen; null in a script, and where the output is piped
 */
public record Terminal(
        InputStream in,
        PrintWriter out,
        PrintWriter err,
        Map<String, String> environment,
        Style style,
        boolean attended,
        @Nullable Console console) {

    /** This process's own. It writes UTF-8 whatever the locale. */
    public static Terminal ofProcess() {
        Map<String, String> environment = System.getenv();
        // The launcher tests the streams, which Java 17 cannot do one by one.
        String terminals = System.getProperty("plumb.terminals", "");
        boolean coloured = terminals.contains("out")
                && environment.getOrDefault("NO_COLOR", "").isEmpty()
                && !"dumb".equals(environment.get("TERM"));
        return new Terminal(
                System.in,
                new PrintWriter(new FileOutputStream(FileDescriptor.out), true, UTF_8),
                new PrintWriter(new FileOutputStream(FileDescriptor.err), true, UTF_8),
                environment,
                coloured ? Style.COLOURED : Style.PLAIN,
                terminals.contains("in"),
                terminals.contains("in") ? System.console() : null);
    }

    /** As in a script: no input, no colour, and nobody to ask. */
    public static Terminal of(Writer out, Writer err, Map<String, String> environment) {
        return new Terminal(
                InputStream.nullInputStream(),
                new PrintWriter(out, true),
                new PrintWriter(err, true),
                environment,
                Style.PLAIN,
                false,
                null);
    }

    /** The first of these variables that is set and not empty, or "". */
    public String variable(String... names) {
        for (String name : names) {
            String value = environment.getOrDefault(name, "");
            if (!value.isEmpty()) {
                return value;
            }
        }
        return "";
    }

    Path homeFolder() {
        String home = variable("HOME");
        return Path.of(home.isEmpty() ? System.getProperty("user.home") : home);
    }

    /** Plumb's folder in the user's cache. It may not exist yet. */
    public Path cacheFolder() {
        return userFolder("XDG_CACHE_HOME", ".cache");
    }

    /** Plumb's folder in the user's settings. It may not exist yet. */
    public Path configFolder() {
        return userFolder("XDG_CONFIG_HOME", ".config");
    }

    private Path userFolder(String variable, String fallback) {
        String set = variable(variable);
        return (set.isEmpty() ? homeFolder().resolve(fallback) : Path.of(set)).resolve("plumb");
    }

    public void warn(String message) {
        err.println("Warning: " + Style.harmless(message));
    }

    public void error(String message) {
        err.println("Error: " + Style.harmless(message));
    }

    /** Asks a yes-or-no question. A script is not asked, and counts as having said yes by running the command. */
    public boolean confirms(String question) {
        if (!attended) {
            return true;
        }
        err.print(question + " [y/N] ");
        err.flush();
        return Set.of("y", "yes").contains(Prompts.line(in).strip().toLowerCase(Locale.ROOT));
    }
}
