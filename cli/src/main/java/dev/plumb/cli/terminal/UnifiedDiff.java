package dev.plumb.cli.terminal;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import dev.plumb.cli.terminal.Style.Colour;
import java.util.ArrayList;
import java.util.List;

/** The difference between two texts, as {@code diff -u} writes it. */
public final class UnifiedDiff {
    private static final int CONTEXT_LINES = 3;

    private UnifiedDiff() {}

    /** Plain text that ends in a newline, or "" where the two are equal. */
    public static String between(String beforeName, String before, String afterName, String after) {
        if (before.equals(after)) {
            return "";
        }
        List<String> old = before.lines().toList();
        List<String> next = after.lines().toList();
        List<String> lines = new ArrayList<>(List.of("--- " + beforeName, "+++ " + afterName));
        if (old.isEmpty() || next.isEmpty()) {
            // Spelt out, since a search would take quadratic time to find that nothing is shared.
            lines.add("@@ -" + range(old) + " +" + range(next) + " @@");
            old.forEach(line -> lines.add("-" + line));
            next.forEach(line -> lines.add("+" + line));
        } else {
            var patch = DiffUtils.diff(old, next);
            UnifiedDiffUtils.generateUnifiedDiff(beforeName, afterName, old, patch, CONTEXT_LINES).stream()
                    .skip(2)
                    .forEach(lines::add);
        }
        return String.join("\n", lines) + "\n";
    }

    /** Prints what {@link #between} made, in colour on a terminal. */
    public static void print(String diff, Terminal terminal) {
        List<String> lines = diff.lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            terminal.out()
                    .append(terminal.style().paint(i < 2 ? Colour.BOLD : colourOf(line), line))
                    .append('\n');
        }
        terminal.out().flush();
    }

    private static String range(List<String> lines) {
        return lines.isEmpty() ? "0,0" : "1," + lines.size();
    }

    private static Colour colourOf(String line) {
        return switch (line.isEmpty() ? ' ' : line.charAt(0)) {
            case '+' -> Colour.GREEN;
            case '-' -> Colour.RED;
            case '@' -> Colour.CYAN;
            default -> Colour.NONE;
        };
    }
}
