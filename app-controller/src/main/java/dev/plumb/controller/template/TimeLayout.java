package dev.plumb.controller.template;

import static java.util.Objects.requireNonNullElse;

import dev.plumb.api.problem.Reason;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Go's time layouts, which spell out how 15:04:05 on Monday, 2 January 2006 would be written. */
final class TimeLayout {
    private static final Pattern ELEMENT =
            Pattern.compile("January|Jan(?![a-z])|Monday|Mon(?![a-z])|MST|2006|002|0[1-6]|15"
                    + "|__2|_2(?!006)|[1-5]|PM|pm|[-Z]07(?::00:00|0000|:00|00)?|[.,](?:0{1,9}|9{1,9})(?!\\d)");
    private static final int LONGEST = 1000;

    private TimeLayout() {}

    static String format(ZonedDateTime time, String layout) {
        // Java would call the zero offset Z.
        ZonedDateTime named = time.getZone().equals(ZoneOffset.UTC) ? time.withZoneSameInstant(ZoneId.of("UTC")) : time;
        return translate(layout, (builder, element) -> {
                    if (element.equals("MST") && named.getZone() instanceof ZoneOffset) {
                        builder.appendOffset("+HHMM", "+0000");
                    } else {
                        append(builder, element);
                    }
                })
                .format(named);
    }

    /** A time that names no zone is in UTC. */
    static Optional<ZonedDateTime> parse(String text, String layout) {
        boolean hasFraction = layout.contains("05.") || layout.contains("05,");
        DateTimeFormatter parser = translate(layout, (builder, element) -> {
            append(builder, element);
            if (element.equals("05") && !hasFraction) {
                builder.appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true);
            }
        });
        try {
            TemporalAccessor fields = parser.parse(text);
            LocalDate date = fields.query(TemporalQueries.localDate());
            return Optional.of(ZonedDateTime.of(
                    date != null
                            ? date
                            : LocalDate.of(
                                    field(fields, ChronoField.YEAR, 0),
                                    field(fields, ChronoField.MONTH_OF_YEAR, 1),
                                    field(fields, ChronoField.DAY_OF_MONTH, 1)),
                    requireNonNullElse(fields.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT),
                    requireNonNullElse(fields.query(TemporalQueries.zone()), ZoneOffset.UTC)));
        } catch (DateTimeException mismatch) {
            return Optional.empty();
        }
    }

    private static int field(TemporalAccessor fields, ChronoField field, int fallback) {
        return fields.isSupported(field) ? fields.get(field) : fallback;
    }

    private static DateTimeFormatter translate(String layout, BiConsumer<DateTimeFormatterBuilder, String> onElement) {
        if (layout.length() > LONGEST) {
            throw new Failure(Reason.LIMIT_EXCEEDED, "the layout is over " + LONGEST + " characters long");
        }
        DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder();
        Matcher element = ELEMENT.matcher(layout);
        int at = 0;
        while (element.find()) {
            builder.appendLiteral(layout.substring(at, element.start()));
            onElement.accept(builder, element.group());
            at = element.end();
        }
        return builder.appendLiteral(layout.substring(at))
                .toFormatter(Locale.US)
                .withResolverStyle(ResolverStyle.STRICT);
    }

    private static void append(DateTimeFormatterBuilder builder, String element) {
        char first = element.charAt(0);
        if (first == '-' || first == 'Z') {
            String shape = element.substring(3).replaceFirst("00", "MM").replace("00", "SS");
            builder.appendOffset("+HH" + shape, first == 'Z' ? "Z" : "+00" + element.substring(3));
        } else if (first == '.' || first == ',') {
            int digits = element.length() - 1;
            if (element.endsWith("9")) {
                builder.appendFraction(ChronoField.NANO_OF_SECOND, 0, digits, true);
            } else {
                builder.appendLiteral(first).appendFraction(ChronoField.NANO_OF_SECOND, digits, digits, false);
            }
        } else if (element.equals("pm")) {
            builder.appendText(ChronoField.AMPM_OF_DAY, Map.of(0L, "am", 1L, "pm"));
        } else if (first == '_') {
            // Java throws where a padded number is followed at once by another, unless it is a formatter of its own.
            builder.append(DateTimeFormatter.ofPattern(pattern(element), Locale.US));
        } else {
            builder.appendPattern(pattern(element));
        }
    }

    private static String pattern(String element) {
        return switch (element) {
            case "January" -> "MMMM";
            case "Jan" -> "MMM";
            case "01" -> "MM";
            case "1" -> "M";
            case "Monday" -> "EEEE";
            case "Mon" -> "EEE";
            case "02" -> "dd";
            case "_2" -> "ppd";
            case "2" -> "d";
            case "002" -> "DDD";
            case "__2" -> "pppD";
            case "2006" -> "uuuu";
            case "06" -> "uu";
            case "15" -> "HH";
            case "03" -> "hh";
            case "3" -> "h";
            case "04" -> "mm";
            case "4" -> "m";
            case "05" -> "ss";
            case "5" -> "s";
            case "PM" -> "a";
            default -> "zzz";
        };
    }
}
