package dev.plumb.controller.template;

import static dev.plumb.controller.template.TemplateFunction.taking;
import static java.util.Objects.requireNonNullElse;

import dev.plumb.api.config.Durations;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Sprig's dates. A whole number counts seconds since 1970, and anything else that is not a time means now. */
final class DateFunctions {
    private static final String HTML_LAYOUT = "2006-01-02";

    private record Unit(String letters, long seconds) {}

    private static final List<Unit> UNITS = List.of(
            new Unit("y", 365 * 86_400L),
            new Unit("mo", 30 * 86_400L),
            new Unit("d", 86_400),
            new Unit("h", 3600),
            new Unit("m", 60),
            new Unit("s", 1));

    private DateFunctions() {}

    static @Nullable TemplateFunction find(String name) {
        return switch (name) {
            case "now" -> taking(0, a -> GoTime.at(Instant.now()));
            case "date" -> taking(2, a -> format(a.get(1), a.text(0), "UTC"));
            case "dateInZone", "date_in_zone" -> taking(3, a -> format(a.get(1), a.text(0), a.text(2)));
            case "htmlDate" -> taking(1, a -> format(a.get(0), HTML_LAYOUT, "UTC"));
            case "htmlDateInZone" -> taking(2, a -> format(a.get(0), HTML_LAYOUT, a.text(1)));
            case "unixEpoch" -> taking(1, a -> Long.toString(time(a, 0).toEpochSecond()));
            case "toDate" -> taking(2, a -> parse(a).orElseGet(() -> GoTime.at(Instant.parse("0001-01-01T00:00:00Z"))));
            case "mustToDate" ->
                taking(2, a -> parse(a).orElseThrow(() ->
                        new Failure("\"" + a.text(1) + "\" does not fit the layout \"" + a.text(0) + "\"")));
            case "dateModify", "date_modify" ->
                taking(2, a -> new GoTime(time(a, 1).plus(span(a.text(0)).orElse(Duration.ZERO))));
            case "mustDateModify", "must_date_modify" ->
                taking(
                        2,
                        a -> new GoTime(time(a, 1)
                                .plus(span(a.text(0))
                                        .orElseThrow(() -> new Failure("\"" + a.text(0) + "\" is not a duration")))));
            case "ago" ->
                taking(1, a -> new GoDuration(since(a.get(0)).plusMillis(500).truncatedTo(ChronoUnit.SECONDS))
                        .toString());
            case "duration" -> taking(1, a -> new GoDuration(Duration.ofSeconds(seconds(a.get(0)))).toString());
            case "durationRound" -> taking(1, a -> roundDuration(a.get(0)));
            default -> null;
        };
    }

    private static ZonedDateTime time(CallArguments arguments, int index) {
        return arguments.typed(index, GoTime.class, "time").time();
    }

    private static Instant instant(@Nullable Object value) {
        if (value instanceof GoTime time) {
            return time.time().toInstant();
        }
        return value instanceof Long seconds ? Instant.ofEpochSecond(seconds) : Instant.now();
    }

    private static Duration since(@Nullable Object value) {
        return Duration.between(instant(value), Instant.now());
    }

    private static String format(@Nullable Object time, String layout, String zoneName) {
        ZoneId zone;
        try {
            zone = ZoneId.of(zoneName);
        } catch (DateTimeException unknown) {
            zone = ZoneOffset.UTC;
        }
        return TimeLayout.format(instant(time).atZone(zone), layout);
    }

    private static Optional<GoTime> parse(CallArguments arguments) {
        return TimeLayout.parse(arguments.text(1), arguments.text(0)).map(GoTime::new);
    }

    private static Optional<Duration> span(String text) {
        return Durations.parse(text.replaceFirst("^[-+]", ""))
                .map(span -> text.startsWith("-") ? span.negated() : span);
    }

    private static long seconds(@Nullable Object value) {
        if (value instanceof String text) {
            return requireNonNullElse(Numbers.parse(text, 10), 0L);
        }
        return value instanceof Long whole ? whole : 0;
    }

    private static String roundDuration(@Nullable Object value) {
        Duration span = Duration.ZERO;
        if (value instanceof String text) {
            span = span(text).orElse(Duration.ZERO);
        } else if (value instanceof Long nanos) {
            span = Duration.ofNanos(nanos);
        } else if (value instanceof GoTime) {
            span = since(value);
        }
        for (Unit unit : UNITS) {
            if (span.abs().compareTo(Duration.ofSeconds(unit.seconds())) > 0) {
                return span.abs().toSeconds() / unit.seconds() + unit.letters();
            }
        }
        return "0s";
    }
}
