package dev.plumb.cli.terminal;

import java.util.HexFormat;

/** Colours text, or leaves it plain. Either way, control characters from a cluster or repository are made visible. */
public enum Style {
    PLAIN,
    COLOURED;

    public enum Colour {
        NONE(""),
        BOLD("1"),
        RED("31"),
        GREEN("32"),
        YELLOW("33"),
        CYAN("36");

        private final String code;

        Colour(String code) {
            this.code = code;
        }

        /** The colour of a sync status, health status, phase or result. Any other word has none. */
        static Colour ofStatus(String word) {
            return switch (word) {
                case "Synced", "Healthy", "Succeeded", "Successful", "Pruned" -> GREEN;
                case "OutOfSync", "Missing", "Suspended", "PruneSkipped", "Terminating" -> YELLOW;
                case "Progressing", "Running", "Syncing" -> CYAN;
                case "Degraded", "Failed", "Error", "SyncFailed", "Unknown" -> RED;
                default -> NONE;
            };
        }
    }

    public boolean isColoured() {
        return this == COLOURED;
    }

    public String paint(Colour colour, String text) {
        String safe = harmless(text);
        return this == PLAIN || colour == Colour.NONE || text.isEmpty()
                ? safe
                : "\u001b[" + colour.code + "m" + safe + "\u001b[0m";
    }

    /** A status word in its colour. */
    public String status(String word) {
        return paint(Colour.ofStatus(word), word);
    }

    /** The text with every control character but newline and tab spelt out, so that it cannot steer a terminal. */
    public static String harmless(String text) {
        var safe = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (Character.isISOControl(c) && c != '\n' && c != '\t') {
                safe.append("\\x").append(HexFormat.of().toHexDigits((byte) c));
            } else {
                safe.append(c);
            }
        }
        return safe.toString();
    }
}
