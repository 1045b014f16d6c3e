package dev.plumb.api.yaml;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** What an unquoted scalar means to kubectl: YAML 1.1 booleans and octals, but dates and times as strings. */
final class Scalars {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final int LONGEST_NUMBER = 400;
    private static final Pattern INTEGER =
            Pattern.compile("([-+]?)(?:0[xX]([0-9a-fA-F]+)|0[bB]([01]+)|0[oO]?([0-7]+)|([0-9]+))");
    private static final int[] RADIX_OF_GROUP = {0, 0, 16, 2, 8, 10};
    private static final Pattern FRACTION = Pattern.compile("[-+]?(\\.[0-9]+|[0-9]+(\\.[0-9]*)?)([eE][-+]?[0-9]+)?");

    private static final Pattern HALF_A_PAIR = Pattern.compile("\\p{Cs}");

    private Scalars() {}

    static JsonNode resolve(String text) {
        return switch (text) {
            case "", "~", "null", "Null", "NULL" -> NODES.nullNode();
            case "y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON" -> NODES.booleanNode(true);
            case "n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF" -> NODES.booleanNode(false);
            case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF" -> NODES.numberNode(Double.POSITIVE_INFINITY);
            case "-.inf", "-.Inf", "-.INF" -> NODES.numberNode(Double.NEGATIVE_INFINITY);
            case ".nan", ".NaN", ".NAN" -> NODES.numberNode(Double.NaN);
            default -> mayBeNumber(text) ? numberOrString(text) : NODES.stringNode(text);
        };
    }

    /** An escape may name half of a surrogate pair, which no encoding can carry. Like Go's JSON reader, this replaces it. */
    static String wellFormed(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (Character.isSurrogate(text.charAt(at))) {
                return HALF_A_PAIR.matcher(text).replaceAll("\uFFFD");
            }
        }
        return text;
    }

    static JsonNode number(long value) {
        return value == (int) value ? NODES.numberNode((int) value) : NODES.numberNode(value);
    }

    /** JSON does not tell 1.0 from 1, and the API server refuses the first in a whole-number field. */
    static JsonNode number(double value) {
        return value == Math.rint(value) && Math.abs(value) < 0x1p63 ? number((long) value) : NODES.numberNode(value);
    }

    /** A fraction that is used as a key is spelled as Go spells a 32-bit float. */
    static String fractionKey(double value) {
        if (!Float.isFinite((float) value)) {
            return Double.isNaN(value) ? ".nan" : value > 0 ? ".inf" : "-.inf";
        }
        BigDecimal digits = new BigDecimal(Float.toString((float) value)).stripTrailingZeros();
        int exponent = digits.precision() - digits.scale() - 1;
        return exponent >= -4 && exponent < 6
                ? digits.toPlainString()
                : digits.movePointLeft(exponent).stripTrailingZeros().toPlainString()
                        + String.format(Locale.ROOT, "e%+03d", exponent);
    }

    private static boolean mayBeNumber(String text) {
        char first = text.charAt(0);
        return ((first >= '0' && first <= '9') || first == '-' || first == '+' || first == '.')
                && text.length() <= LONGEST_NUMBER;
    }

    private static JsonNode numberOrString(String text) {
        String plain = text.replace("_", "");
        Matcher integer = INTEGER.matcher(plain);
        if (integer.matches()) {
            int group = 2;
            while (integer.group(group) == null) {
                group++;
            }
            BigInteger value = new BigInteger(integer.group(1) + integer.group(group), RADIX_OF_GROUP[group]);
            if (value.bitLength() < Long.SIZE) {
                return number(value.longValue());
            }
        }
        double value = FRACTION.matcher(plain).matches() ? Double.parseDouble(plain) : Double.NaN;
        return Double.isFinite(value) ? number(value) : NODES.stringNode(text);
    }
}
