package dev.plumb.api.yaml;

import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.reader.StreamReader;

/**
 * Feeds SnakeYAML's scanner straight from a string. The library's own reader copies its window for every kilobyte of
 * a token, which takes quadratic time on the long lines of Secrets and dashboards. Marks carry no text.
 */
final class TextCursor extends StreamReader {
    private static final int[] NO_TEXT = {};

    private final String text;
    private int index;
    private int line;
    private int lineStart;

    TextCursor(String text) {
        super("");
        this.text = text;
    }

    /** Whether only white space comes before the cursor on its line. */
    boolean isInIndentation() {
        int at = lineStart;
        while (at < index && (text.charAt(at) == ' ' || text.charAt(at) == '\t')) {
            at++;
        }
        return at == index;
    }

    @Override
    public Mark getMark() {
        return new Mark("", index, line, getColumn(), NO_TEXT, 0);
    }

    @Override
    public void forward() {
        forward(1);
    }

    @Override
    public void forward(int length) {
        int end = Math.min(index + length, text.length());
        while (index < end) {
            char passed = text.charAt(index++);
            if (passed == '\n' || passed == '\u0085' || passed == '\u2028' || passed == '\u2029') {
                line++;
                lineStart = index;
            }
        }
    }

    @Override
    public int peek() {
        return peek(0);
    }

    @Override
    public int peek(int ahead) {
        return index + ahead < text.length() ? text.charAt(index + ahead) : 0;
    }

    @Override
    public String prefix(int length) {
        return text.substring(index, Math.min(index + length, text.length()));
    }

    @Override
    public String prefixForward(int length) {
        String prefix = prefix(length);
        index += prefix.length();
        return prefix;
    }

    @Override
    public int getColumn() {
        return index - lineStart;
    }

    @Override
    public int getIndex() {
        return index;
    }

    @Override
    public int getLine() {
        return line;
    }
}
