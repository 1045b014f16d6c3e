package dev.plumb.cli.log;

/** What the log says, and how. A change takes effect at once, for every logger. */
public final class Logs {
    /** From most said to least. Libraries never say more than warnings. */
    public enum Level {
        DEBUG,
        INFO,
        WARN,
        ERROR,
        OFF
    }

    public enum Format {
        TEXT,
        JSON
    }

    private static volatile Level level = Level.WARN;
    private static volatile Format format = Format.TEXT;

    private Logs() {}

    public static void setLevel(Level least) {
        level = least;
    }

    static void setFormat(Format chosen) {
        format = chosen;
    }

    static Level level() {
        return level;
    }

    static Format format() {
        return format;
    }
}
