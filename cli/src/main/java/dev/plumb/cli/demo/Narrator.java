package dev.plumb.cli.demo;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.cli.Main;
import dev.plumb.cli.terminal.Exit;
import dev.plumb.cli.terminal.Style.Colour;
import dev.plumb.cli.terminal.Terminal;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Tells the story, and waits for the cluster to bear it out. */
final class Narrator {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final Duration POLL = Duration.ofMillis(40);
    private static final String INDENT = "   ";

    private final Terminal terminal;
    private long started = System.nanoTime();

    Narrator(Terminal terminal) {
        this.terminal = terminal;
    }

    void heading(String text) {
        terminal.out().println("\n" + terminal.style().paint(Colour.BOLD, text));
    }

    void say(String text) {
        terminal.out().println(text.isEmpty() ? "" : INDENT + text);
    }

    /** Says what is about to be done, and starts the clock. */
    void act(String text) {
        say(text);
        started = System.nanoTime();
    }

    /** Waits until a claim holds, and only then makes it. */
    void confirm(String claim, BooleanSupplier holds) {
        poll("\"" + claim + "\"", () -> holds.getAsBoolean() ? Optional.of(claim) : Optional.empty());
        report(claim);
    }

    /** Says what has come about, and how long after the last act. */
    void report(String claim) {
        say(terminal.style()
                        .paint(Colour.GREEN, String.format(Locale.ROOT, "%5.1f s", (System.nanoTime() - started) / 1e9))
                + "  " + claim);
    }

    /** Shows a real plumb command and its output. It sees the given environment only. */
    void show(Map<String, String> environment, String... words) {
        say("");
        say(terminal.style().paint(Colour.CYAN, "$ plumb " + String.join(" ", words)));
        var output = new StringWriter();
        var writer = new PrintWriter(output, true);
        int exit = Main.run(
                new Terminal(InputStream.nullInputStream(), writer, writer, environment, terminal.style(), false, null),
                List.of(words));
        output.toString().lines().forEach(this::say);
        if (exit == Exit.ERROR) {
            throw new ProblemException(
                    Reason.INTERNAL, "the demo's command failed", "Run it again with --verbose to see the logs.");
        }
    }

    static <T> T poll(String what, Supplier<Optional<T>> probe) {
        long start = System.nanoTime();
        while (System.nanoTime() - start < PATIENCE.toNanos()) {
            Optional<T> found = probe.get();
            if (found.isPresent()) {
                return found.get();
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
        throw new ProblemException(
                Reason.UNAVAILABLE,
                "the demo waited " + PATIENCE.toSeconds() + " s in vain for " + what,
                "Run it again with --verbose to see the logs.");
    }
}
