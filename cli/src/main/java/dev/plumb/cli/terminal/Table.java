package dev.plumb.cli.terminal;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Rows under headings, in aligned columns. Status words get their colour. */
public final class Table {
    private final List<List<String>> rows = new ArrayList<>();

    public Table(String... headings) {
        rows.add(List.of(headings));
    }

    /** Adds one cell per heading, and drops any beyond them. Null is an empty cell. */
    @CanIgnoreReturnValue
    public Table row(@Nullable Object... cells) {
        rows.add(Arrays.stream(cells)
                .limit(rows.get(0).size())
                .map(cell -> Style.harmless(
                        Objects.toString(cell, "").stripTrailing().replaceAll("\\s*[\\n\\t]\\s*", " ")))
                .toList());
        return this;
    }

    public boolean isEmpty() {
        return rows.size() == 1;
    }

    public void print(Terminal terminal) {
        int[] widths = new int[rows.get(0).size()];
        for (List<String> row : rows) {
            for (int i = 0; i < row.size(); i++) {
                widths[i] = Math.max(widths[i], width(row.get(i)));
            }
        }
        for (List<String> row : rows) {
            var line = new StringBuilder();
            for (int i = 0; i < row.size(); i++) {
                line.append(terminal.style().status(row.get(i))).append(" ".repeat(widths[i] - width(row.get(i)) + 2));
            }
            terminal.out().append(line.toString().stripTrailing()).append('\n');
        }
        terminal.out().flush();
    }

    private static int width(String cell) {
        return cell.codePointCount(0, cell.length());
    }
}
