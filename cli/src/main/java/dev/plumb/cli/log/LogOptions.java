package dev.plumb.cli.log;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The logging options of a command that keeps running. */
public final class LogOptions {
    @Option(
            names = {"--log-format", "--logformat"},
            paramLabel = "FORMAT",
            description = "text (the default) or json.")
    Logs.Format format = Logs.Format.TEXT;

    @Option(
            names = {"--log-level", "--loglevel"},
            paramLabel = "LEVEL",
            description = "debug, info (the default), warn, error or off.")
    Logs.@Nullable Level level;

    public void apply() {
        Logs.setFormat(format);
        if (level != null) {
            Logs.setLevel(level);
        }
    }
}
