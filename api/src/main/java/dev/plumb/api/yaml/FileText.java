package dev.plumb.api.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.regex.Pattern;

/** The text of a file, whichever way an editor saved it. */
public final class FileText {
    private static final String BOM = "\uFEFF";
    private static final char REPLACEMENT = '\uFFFD';

    private static final Pattern LONE_CR = Pattern.compile("\r(?!\n)");

    private final String text;
    private final boolean lossy;

    private FileText(String text, boolean lossy) {
        this.text = text;
        this.lossy = lossy;
    }

    /** Decodes UTF-8, UTF-16 or UTF-32, with or without a byte order mark. */
    public static FileText decode(byte[] bytes) {
        Charset charset = charsetOf(bytes);
        String text = new String(bytes, charset);
        return new FileText(tidy(text), isLossy(text, charset, bytes));
    }

    /**
     * The file as other programs expect it: UTF-8, with no byte order marks and no line that ends in CR alone. They all
     * take CRLF, which is kept because a chart's checksums depend on it.
     */
    public static byte[] asPlainUtf8(byte[] bytes) {
        Charset charset = charsetOf(bytes);
        String text = new String(bytes, charset);
        return isLossy(text, charset, bytes)
                ? bytes
                : withoutMarks(LONE_CR.matcher(text).replaceAll("\n")).getBytes(UTF_8);
    }

    static FileText of(String text) {
        return new FileText(tidy(text), false);
    }

    /** With LF line ends, and no byte order marks. */
    public String text() {
        return text;
    }

    /** Whether this part of the text stands for bytes that could not be decoded. In a comment they do no harm. */
    boolean isGarbled(String part) {
        return lossy && part.indexOf(REPLACEMENT) >= 0;
    }

    boolean startsLikeJson() {
        int at = 0;
        while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
            at++;
        }
        return text.startsWith("{", at);
    }

    /** kubectl reads whole lines, so a block scalar that ends the file ends in a newline. */
    FileText withFinalNewline() {
        return text.endsWith("\n") ? this : new FileText(text + "\n", lossy);
    }

    private static boolean isLossy(String text, Charset charset, byte[] bytes) {
        return text.indexOf(REPLACEMENT) >= 0 && !Arrays.equals(text.getBytes(charset), bytes);
    }

    private static String tidy(String text) {
        return withoutMarks(
                text.indexOf('\r') < 0 ? text : text.replace("\r\n", "\n").replace('\r', '\n'));
    }

    // Files that were joined together have a mark at the start of each.
    private static String withoutMarks(String lines) {
        int start = 0;
        while (lines.startsWith(BOM, start)) {
            start++;
        }
        return lines.substring(start).replace("\n" + BOM, "\n");
    }

    // Without a mark, the zero bytes of the first character tell: YAML and JSON start with ASCII.
    private static Charset charsetOf(byte[] bytes) {
        int first = at(bytes, 0);
        int second = at(bytes, 1);
        if (first == 0 && second == 0) {
            return Charset.forName("UTF-32BE");
        } else if (first == 0 || (first == 0xFE && second == 0xFF)) {
            return StandardCharsets.UTF_16BE;
        } else if (second == 0 || (first == 0xFF && second == 0xFE)) {
            return at(bytes, 2) == 0 && at(bytes, 3) == 0 ? Charset.forName("UTF-32LE") : StandardCharsets.UTF_16LE;
        }
        return UTF_8;
    }

    private static int at(byte[] bytes, int index) {
        return index < bytes.length ? bytes[index] & 0xFF : -1;
    }
}
