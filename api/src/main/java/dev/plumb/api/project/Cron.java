package dev.plumb.api.project;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A five-field cron schedule. */
final class Cron {
    // Long enough for 29 February.
    private static final int YEARS_AHEAD = 8;
    private static final Pattern ITEM = Pattern.compile("(?:([*?])|(\\w+)(?:-(\\w+))?)(?:/(\\d{1,9}))?");

    private enum Part {
        MINUTE("minute", 0, 59, ""),
        HOUR("hour", 0, 23, ""),
        DAY("day of month", 1, 31, ""),
        MONTH("month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
        WEEKDAY("day of week", 0, 6, "sun mon tue wed thu fri sat");

        final String title;
        final int min;
        final int max;
        final String names;

        Part(String title, int min, int max, String names) {
            this.title = title;
            this.min = min;
            this.max = max;
            this.names = names;
        }
    }

    /** The values of one field as bits, and whether it was written as a bare star. */
    private record Values(long bits, boolean unrestricted) {
        boolean has(int value) {
            return (bits >>> value & 1) == 1;
        }
    }

    private final ZoneId zone;
    private final Values minutes;
    private final Values hours;
    private final Values days;
    private final Values months;
    private final Values weekdays;

    /** Throws where the schedule is malformed. */
    Cron(String schedule) {
        Deque<String> fields = new ArrayDeque<>(List.of(schedule.strip().split("\\s+")));
        boolean zoned = fields.getFirst().startsWith("TZ=") || fields.getFirst().startsWith("CRON_TZ=");
        zone = zoned ? zone(fields.removeFirst().replaceFirst(".*?=", "")) : ZoneOffset.UTC;
        if (fields.size() != 5) {
            throw invalid("does not have five fields");
        }
        minutes = values(fields.removeFirst(), Part.MINUTE);
        hours = values(fields.removeFirst(), Part.HOUR);
        days = values(fields.removeFirst(), Part.DAY);
        months = values(fields.removeFirst(), Part.MONTH);
        weekdays = values(fields.removeFirst(), Part.WEEKDAY);
    }

    /** The first start strictly after an instant; empty for a schedule that never fires. */
    Optional<Instant> next(Instant after) {
        LocalDateTime from = LocalDateTime.ofInstant(after, zone);
        LocalDate last = from.toLocalDate().plusYears(YEARS_AHEAD);
        for (LocalDate day = from.toLocalDate(); day.isBefore(last); day = day.plusDays(1)) {
            int firstHour = day.equals(from.toLocalDate()) ? from.getHour() : 0;
            Optional<Instant> start = firesOn(day) ? firstOn(day, firstHour, after) : Optional.empty();
            if (start.isPresent()) {
                return start;
            }
        }
        return Optional.empty();
    }

    private Optional<Instant> firstOn(LocalDate day, int firstHour, Instant after) {
        for (int hour = firstHour; hour < 24; hour++) {
            for (int minute = 0; hours.has(hour) && minute < 60; minute++) {
                if (minutes.has(minute)) {
                    Instant start = day.atTime(hour, minute).atZone(zone).toInstant();
                    if (start.isAfter(after)) {
                        return Optional.of(start);
                    }
                }
            }
        }
        return Optional.empty();
    }

    private boolean firesOn(LocalDate day) {
        boolean byDate = days.has(day.getDayOfMonth());
        boolean byWeekday = weekdays.has(day.getDayOfWeek().getValue() % 7);
        boolean needsBoth = days.unrestricted() || weekdays.unrestricted();
        return months.has(day.getMonthValue()) && (needsBoth ? byDate && byWeekday : byDate || byWeekday);
    }

    private static Values values(String field, Part part) {
        long bits = 0;
        boolean unrestricted = false;
        for (String text : field.split(",")) {
            Matcher item = ITEM.matcher(text);
            if (!item.matches()) {
                throw invalid(part, text);
            }
            boolean star = item.group(1) != null;
            int step = item.group(4) == null ? 1 : Integer.parseInt(item.group(4));
            int low = star ? part.min : value(item.group(2), part);
            int openEnd = star || item.group(4) != null ? part.max : low;
            int high = item.group(3) == null ? openEnd : value(item.group(3), part);
            if (step == 0 || low > high) {
                throw invalid(part, text);
            }
            for (int value = low; value <= high; value += step) {
                bits |= 1L << value;
            }
            unrestricted |= star && step == 1;
        }
        if (bits == 0) {
            throw invalid(part, field);
        }
        return new Values(bits, unrestricted);
    }

    private static int value(String text, Part part) {
        int named = List.of(part.names.split(" ")).indexOf(text.toLowerCase(Locale.ROOT));
        if (named >= 0) {
            return part.min + named;
        }
        int value = text.matches("\\d{1,9}") ? Integer.parseInt(text) : -1;
        if (value < part.min || value > part.max) {
            throw invalid(part, text);
        }
        return value;
    }

    private static ZoneId zone(String name) {
        try {
            return ZoneId.of(name);
        } catch (DateTimeException e) {
            throw invalid("names the unknown time zone " + name);
        }
    }

    private static ProblemException invalid(Part part, String text) {
        return invalid(
                "has \"" + text + "\" as its " + part.title + ", which runs from " + part.min + " to " + part.max);
    }

    private static ProblemException invalid(String cause) {
        return new ProblemException(
                Reason.INVALID_INPUT,
                "the schedule " + cause,
                "Write minute, hour, day of month, month and day of week, as in \"0 22 * * 1-5\".");
    }
}
