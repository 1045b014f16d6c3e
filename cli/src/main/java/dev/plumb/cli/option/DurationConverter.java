package dev.plumb.cli.option;

import dev.plumb.api.config.Durations;
import java.time.Duration;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads an option such as 90s or 1h30m. A bare number counts seconds. */
public final class DurationConverter implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
        return Durations.parseOrSeconds(text)
                .orElseThrow(
                        () -> new TypeConversionException("'" + text + "' is not a duration such as 90, 90s or 5m"));
    }
}
