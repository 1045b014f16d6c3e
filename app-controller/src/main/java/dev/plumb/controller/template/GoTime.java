package dev.plumb.controller.template;

import static dev.plumb.controller.template.TemplateFunction.taking;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

/** A moment as templates see it, with the common methods of Go's {@code time.Time}. The local zone is UTC. */
public record GoTime(ZonedDateTime time) implements TemplateObject {
    public static GoTime at(Instant instant) {
        return new GoTime(instant.atZone(ZoneOffset.UTC));
    }

    @Override
    public @Nullable TemplateFunction method(String name) {
        return switch (name) {
            case "Format" -> taking(1, a -> TimeLayout.format(time, a.text(0)));
            case "String" -> taking(0, a -> toString());
            case "UTC", "Local" -> taking(0, a -> at(time.toInstant()));
            case "Unix" -> taking(0, a -> time.toEpochSecond());
            case "UnixMilli" -> taking(0, a -> time.toInstant().toEpochMilli());
            case "UnixNano" -> taking(0, a -> time.toEpochSecond() * 1_000_000_000 + time.getNano());
            case "Year" -> taking(0, a -> (long) time.getYear());
            case "Month" -> taking(0, a -> TimeLayout.format(time, "January"));
            case "Weekday" -> taking(0, a -> TimeLayout.format(time, "Monday"));
            case "Day" -> taking(0, a -> (long) time.getDayOfMonth());
            case "YearDay" -> taking(0, a -> (long) time.getDayOfYear());
            case "Hour" -> taking(0, a -> (long) time.getHour());
            case "Minute" -> taking(0, a -> (long) time.getMinute());
            case "Second" -> taking(0, a -> (long) time.getSecond());
            case "Add" ->
                taking(
                        1,
                        a -> new GoTime(time.plusNanos(
                                a.get(0) instanceof GoDuration span
                                        ? span.duration().toNanos()
                                        : a.whole(0))));
            case "AddDate" ->
                taking(
                        3,
                        a -> new GoTime(time.withDayOfMonth(1)
                                .plusMonths(a.count(0) * 12L + a.count(1))
                                .plusDays(time.getDayOfMonth() - 1L + a.count(2))));
            case "Sub" -> taking(1, a -> new GoDuration(Duration.between(other(a), time)));
            case "Before" -> taking(1, a -> time.isBefore(other(a)));
            case "After" -> taking(1, a -> time.isAfter(other(a)));
            case "Equal" -> taking(1, a -> time.isEqual(other(a)));
            default -> null;
        };
    }

    private static ZonedDateTime other(CallArguments arguments) {
        return arguments.typed(0, GoTime.class, "time").time();
    }

    @Override
    public String typeName() {
        return "time.Time";
    }

    @Override
    public String jsonText() {
        return TimeLayout.format(time, "2006-01-02T15:04:05.999999999Z07:00");
    }

    @Override
    public String toString() {
        return TimeLayout.format(time, "2006-01-02 15:04:05.999999999 -0700 MST");
    }
}
