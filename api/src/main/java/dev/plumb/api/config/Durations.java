package dev.plumb.api.config;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as Kubernetes users write them: 300ms, 90s, 1h30m, 1.5h. */
public final class Durations {
    private static final Pattern PART = Pattern.compile("(\\d{1,18}(?:\\.\\d{0,18})?|\\.\\d{1,18})(ns|us|µs|ms|s|m|h)");

    private Durations() {}

    public static Optional<Duration> parse(String text) {
        Matcher part = PART.matcher(text);
        BigDecimal nanos = BigDecimal.ZERO;
        int at = 0;
        while (part.region(at, text.length()).lookingAt()) {
            nanos = nanos.add(new BigDecimal(part.group(1)).multiply(BigDecimal.valueOf(nanosIn(part.group(2)))));
            at = part.end();
        }
        boolean whole = text.equals("0") || (at > 0 && at == text.length());
        return whole && nanos.toBigInteger().bitLength() < Long.SIZE
                ? Optional.of(Duration.ofNanos(nanos.longValue()))
                : Optional.empty();
    }

    /** As {@link #parse}, but a bare number counts seconds. */
    public static Optional<Duration> parseOrSeconds(String text) {
        return text.isEmpty() ? Optional.empty() : parse(text.chars().allMatch(Character::isDigit) ? text + "s" : text);
    }

    /** To whole seconds, as in 1h5m or 45s. */
    public static String format(Duration duration) {
        String text = (duration.toHours() > 0 ? duration.toHours() + "h" : "")
                + (duration.toMinutesPart() > 0 ? duration.toMinutesPart() + "m" : "")
                + (duration.toSecondsPart() > 0 ? duration.toSecondsPart() + "s" : "");
        return text.isEmpty() ? "0s" : text;
    }

    private static long nanosIn(String unit) {
        return switch (unit) {
            case "h" -> TimeUnit.HOURS.toNanos(1);
            case "m" -> TimeUnit.MINUTES.toNanos(1);
            case "s" -> TimeUnit.SECONDS.toNanos(1);
            case "ms" -> TimeUnit.MILLISECONDS.toNanos(1);
            case "ns" -> 1;
            default -> TimeUnit.MICROSECONDS.toNanos(1);
        };
    }
}
