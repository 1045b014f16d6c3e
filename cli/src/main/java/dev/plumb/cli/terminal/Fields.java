package dev.plumb.cli.terminal;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Prints one thing as lines of "Label: value". */
public record Fields(Terminal terminal) {
    private static final int INDENT = 20;

    /** Prints nothing for an empty value. A status word that starts the value gets its colour. */
    @CanIgnoreReturnValue
    public Fields add(String label, @Nullable Object value) {
        String[] words = Objects.toString(value, "").strip().split(" ", 2);
        if (!words[0].isEmpty()) {
            String rest = words.length == 1 ? "" : " " + Style.harmless(words[1]);
            String text = (terminal.style().status(words[0]) + rest).replace("\n", "\n" + " ".repeat(INDENT));
            terminal.out().println(label + ":" + " ".repeat(Math.max(1, INDENT - label.length() - 1)) + text);
        }
        return this;
    }
}
