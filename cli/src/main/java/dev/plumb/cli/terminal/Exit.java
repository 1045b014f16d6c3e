package dev.plumb.cli.terminal;

/** The exit codes of every command. */
public final class Exit {
    /** Success, or no difference. */
    public static final int OK = 0;
    /** A difference, or a sync that failed. */
    public static final int DIFFERENT = 1;
    /** The command could not do what was asked. Throwing a {@code ProblemException} gives it. */
    public static final int ERROR = 2;

    private Exit() {}
}
