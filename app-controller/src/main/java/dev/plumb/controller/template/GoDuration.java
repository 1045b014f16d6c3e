package dev.plumb.controller.template;

import static dev.plumb.controller.template.TemplateFunction.taking;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A span of time as templates see it, with the common methods of Go's {@code time.Duration}. */
public record GoDuration(Duration duration) implements TemplateObject {
    @Override
    public @Nullable TemplateFunction method(String name) {
        return switch (name) {
            case "Hours" -> taking(0, a -> seconds().doubleValue() / 3600);
            case "Minutes" -> taking(0, a -> seconds().doubleValue() / 60);
            case "Seconds" -> taking(0, a -> seconds().doubleValue());
            case "Milliseconds" -> taking(0, a -> duration.toMillis());
            case "String" -> taking(0, a -> toString());
            default -> null;
        };
    }

    private BigDecimal seconds() {
        return BigDecimal.valueOf(duration.toSeconds()).add(BigDecimal.valueOf(duration.toNanosPart(), 9));
    }

    @Override
    public String typeName() {
        return "time.Duration";
    }

    @Override
    public String jsonText() {
        return toString();
    }

    @Override
    public String toString() {
        if (duration.isNegative()) {
            return "-" + new GoDuration(duration.negated());
        } else if (duration.toSeconds() == 0 && !duration.isZero()) {
            int step = (Long.toString(duration.toNanos()).length() - 1) / 3;
            return plain(BigDecimal.valueOf(duration.toNanos(), 3 * step))
                    + List.of("ns", "µs", "ms").get(step);
        }
        return (duration.toHours() > 0 ? duration.toHours() + "h" : "")
                + (duration.toMinutes() > 0 ? duration.toMinutesPart() + "m" : "")
                + plain(seconds().remainder(BigDecimal.valueOf(60))) + "s";
    }

    private static String plain(BigDecimal number) {
        return number.stripTrailingZeros().toPlainString();
    }
}
