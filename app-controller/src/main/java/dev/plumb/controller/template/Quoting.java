package dev.plumb.controller.template;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.net.URLEncoder;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Go's string literals, and its escapes for HTML, JavaScript and URLs. */
final class Quoting {
    private static final String CONTROLS = "\007\b\f\n\r\t\013";
    private static final String LETTERS = "abfnrtv";
    private static final Pattern ESCAPE = Pattern.compile(
            "\\\\([abfnrtv\\\\'\"]|[0-3][0-7]{2}|x\\p{XDigit}{2}|u\\p{XDigit}{4}|U00(?:0\\p{XDigit}|10)\\p{XDigit}{4})");

    private Quoting() {}

    static String quote(String text) {
        return quote(text, '"');
    }

    static String quote(String text, char mark) {
        StringBuilder quoted = new StringBuilder().append(mark);
        text.codePoints().forEach(point -> {
            if (point == mark || point == '\\') {
                quoted.append('\\').appendCodePoint(point);
            } else if (CONTROLS.indexOf(point) >= 0) {
                quoted.append('\\').append(LETTERS.charAt(CONTROLS.indexOf(point)));
            } else if (isPrintable(point)) {
                quoted.appendCodePoint(point);
            } else if (point < 0x80) {
                quoted.append(String.format("\\x%02x", point));
            } else {
                quoted.append(point < 0x10000 ? String.format("\\u%04x", point) : String.format("\\U%08x", point));
            }
        });
        return quoted.append(mark).toString();
    }

    /** The value of a literal, given with its quotes. */
    static String unquote(String literal) {
        String inner = literal.substring(1, literal.length() - 1);
        if (literal.startsWith("`")) {
            return inner.replace("\r", "");
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Matcher escape = ESCAPE.matcher(inner);
        int at = 0;
        for (int slash = inner.indexOf('\\'); slash >= 0; slash = inner.indexOf('\\', at)) {
            if (!escape.region(slash, inner.length()).lookingAt()) {
                throw new Failure("the string " + literal + " has an unknown escape; double its \\ or use backquotes");
            }
            bytes.writeBytes(inner.substring(at, slash).getBytes(UTF_8));
            bytes.writeBytes(unescape(escape.group(1)));
            at = escape.end();
        }
        bytes.writeBytes(inner.substring(at).getBytes(UTF_8));
        return bytes.toString(UTF_8);
    }

    private static byte[] unescape(String escape) {
        char first = escape.charAt(0);
        if (escape.length() == 1) {
            return new byte[] {(byte) (LETTERS.indexOf(first) >= 0 ? CONTROLS.charAt(LETTERS.indexOf(first)) : first)};
        } else if (Character.isDigit(first)) {
            return new byte[] {(byte) Integer.parseInt(escape, 8)};
        }
        int code = Integer.parseInt(escape.substring(1), 16);
        return first == 'x'
                ? new byte[] {(byte) code}
                : Character.toString(code).getBytes(UTF_8);
    }

    static long character(String literal) {
        int[] points = unquote(literal).codePoints().toArray();
        if (points.length != 1) {
            throw new Failure(literal + " is not one character; strings take double quotes");
        }
        return points[0];
    }

    static String html(String text) {
        return text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&#34;")
                .replace("'", "&#39;")
                .replace('\0', '\uFFFD');
    }

    static String javaScript(String text) {
        StringBuilder escaped = new StringBuilder();
        text.codePoints().forEach(point -> {
            if ("<>&=".indexOf(point) >= 0 || (point != 0x7f && !isPrintable(point))) {
                escaped.append(String.format("\\u%04X", point));
            } else {
                escaped.append("\\'\"".indexOf(point) >= 0 ? "\\" : "").appendCodePoint(point);
            }
        });
        return escaped.toString();
    }

    static String query(String text) {
        return URLEncoder.encode(text, UTF_8).replace("*", "%2A").replace("%7E", "~");
    }

    private static boolean isPrintable(int point) {
        return switch (Character.getType(point)) {
            case Character.CONTROL,
                    Character.FORMAT,
                    Character.SURROGATE,
                    Character.PRIVATE_USE,
                    Character.UNASSIGNED,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR -> false;
            case Character.SPACE_SEPARATOR -> point == ' ';
            default -> true;
        };
    }
}
