package dev.plumb.e2e.speed;

import java.util.Locale;
import java.util.Map;

/** A row of the benchmark's table. */
enum Figure {
    FIRST_SYNC("First sync, s"),
    FIRST_SYNC_CPU("Its CPU, s"),
    FIRST_SYNC_WRITES("Its API writes"),
    PUSH("Push until live, s"),
    HEAL("Drift until healed, s"),
    RESTART("Restart until a push is live, s"),
    RESTART_WRITES("Objects that the restart changed"),
    IDLE_WRITES("API writes while idle"),
    MEMORY("Peak memory, MiB");

    private final String label;

    Figure(String label) {
        this.label = label;
    }

    /** In Markdown, with a column for each engine. */
    static String table(Map<String, Map<Figure, Double>> columns) {
        var table = new StringBuilder("| | " + String.join(" | ", columns.keySet()) + " |\n")
                .append("|---".repeat(columns.size() + 1))
                .append("|\n");
        for (Figure figure : values()) {
            if (columns.values().stream().anyMatch(column -> column.containsKey(figure))) {
                table.append("| ").append(figure.label).append(" |");
                columns.values().forEach(column -> table.append(cell(column.get(figure)))
                        .append(" |"));
                table.append('\n');
            }
        }
        return table.toString();
    }

    private static String cell(Double value) {
        return value == null
                ? ""
                : String.format(Locale.ROOT, value >= 100 || value % 1 == 0 ? " %,.0f" : " %.3g", value);
    }
}
