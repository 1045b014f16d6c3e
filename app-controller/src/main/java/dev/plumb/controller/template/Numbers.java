package dev.plumb.controller.template;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads and writes numbers as Go does. */
final class Numbers {
    private static final Pattern WHOLE = Pattern.compile("([+-]?)(0[xXoObB]?)?([0-9a-fA-F_]*)");
    private static final Pattern FLOAT = Pattern.compile(
            "[+-]?(?:(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][+-]?\\d+)?|0[xX]\\p{XDigit}+\\.?\\p{XDigit}*[pP][+-]?\\d+)");

    private Numbers() {}

    static Object literal(String text) {
        Long whole = whole(text);
        Double fraction = text.matches(".*[.eEpP].*") ? fraction(text.replace("_", "")) : null;
        if (whole != null) {
            return whole;
        } else if (fraction != null) {
            return fraction;
        }
        throw new Failure(text + " is not a number that templates can hold");
    }

    /** Sprig's cast: whatever is not a number counts as 0. */
    static long toLong(@Nullable Object value) {
        if (value instanceof String text) {
            return requireNonNullElse(whole(text.replaceFirst("\\.0+$", "")), 0L);
        }
        return value instanceof Number number ? number.longValue() : Objects.equals(value, true) ? 1 : 0;
    }

    static double toDouble(@Nullable Object value) {
        if (value instanceof String text) {
            return requireNonNullElse(fraction(text), 0.0);
        }
        return value instanceof Number number ? number.doubleValue() : (double) toLong(value);
    }

    /** Null for anything but ASCII digits of that radix, with a sign at most. */
    static @Nullable Long parse(String text, int radix) {
        try {
            return text.chars().allMatch(c -> c < 0x80) ? Long.valueOf(text, radix) : null;
        } catch (NumberFormatException e) {
            return null;
        }
    }

    private static @Nullable Long whole(String text) {
        Matcher parts = WHOLE.matcher(text);
        if (!parts.matches()) {
            return null;
        }
        String prefix = requireNonNullElse(parts.group(2), "").toLowerCase(Locale.ROOT);
        int radix =
                switch (prefix) {
                    case "" -> 10;
                    case "0x" -> 16;
                    case "0b" -> 2;
                    default -> 8;
                };
        return parse(
                parts.group(1)
                        + (prefix.equals("0") ? "0" : "")
                        + parts.group(3).replace("_", ""),
                radix);
    }

    private static @Nullable Double fraction(String text) {
        return text.length() < 1000 && FLOAT.matcher(text).matches() ? Double.valueOf(text) : null;
    }

    /**
     * @param verb e, f or g
     * @param precision negative for the fewest digits that read back as the same number
     */
    static String format(double value, char verb, int precision) {
        if (!Double.isFinite(value)) {
            return Double.isNaN(value) ? "NaN" : value > 0 ? "+Inf" : "-Inf";
        }
        String sign = Math.copySign(1, value) < 0 ? "-" : "";
        BigDecimal exact = new BigDecimal(Math.abs(value));
        if (verb == 'f') {
            return sign
                    + (precision < 0 ? shortest(exact) : exact.setScale(precision, RoundingMode.HALF_EVEN))
                            .toPlainString();
        } else if (verb == 'e') {
            return sign + scientific(precision < 0 ? shortest(exact) : round(exact, precision + 1), precision);
        }
        BigDecimal digits = precision < 0 ? shortest(exact) : round(exact, Math.max(precision, 1));
        boolean plain = exponent(digits) >= -4 && exponent(digits) < (precision < 0 ? 6 : Math.max(precision, 1));
        return sign + (plain ? digits.toPlainString() : scientific(digits, 0));
    }

    private static BigDecimal shortest(BigDecimal exact) {
        int digits = 1;
        while (round(exact, digits).doubleValue() != exact.doubleValue()) {
            digits++;
        }
        return round(exact, digits);
    }

    private static BigDecimal round(BigDecimal exact, int digits) {
        return exact.round(new MathContext(digits, RoundingMode.HALF_EVEN)).stripTrailingZeros();
    }

    private static int exponent(BigDecimal number) {
        return number.precision() - number.scale() - 1;
    }

    private static String scientific(BigDecimal number, int leastDecimals) {
        String digits = number.unscaledValue().toString();
        String decimals = digits.substring(1) + "0".repeat(Math.max(0, leastDecimals - digits.length() + 1));
        return digits.charAt(0)
                + (decimals.isEmpty() ? "" : "." + decimals)
                + String.format(Locale.ROOT, "e%+03d", exponent(number));
    }
}
