package dev.plumb.controller.template;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts a template into text and the tokens of its actions. Comments and trim markers end here. */
final class Lexer {
    enum Kind {
        TEXT,
        OPEN,
        CLOSE,
        FIELD,
        VARIABLE,
        WORD,
        STRING,
        CHARACTER,
        NUMBER,
        SYMBOL,
        END
    }

    /** @param spaced whether white space comes before it, which tells {@code .a .b} from {@code .a.b} */
    record Token(Kind kind, String text, int line, boolean spaced) {
        boolean is(String wordOrSymbol) {
            return (kind == Kind.WORD || kind == Kind.SYMBOL) && text.equals(wordOrSymbol);
        }
    }

    private static final Pattern NUMBER = Pattern.compile("[+-]?\\.?\\d(?:[eEpP][+-]|[\\w.])*+");
    private static final Pattern NAME = Pattern.compile("[$.]?[\\p{L}\\p{Nd}_]*");
    private static final Pattern SYMBOL = Pattern.compile(":=|[=|(),]");

    private final String source;
    private final List<Token> tokens = new ArrayList<>();
    private int at;
    private int line = 1;

    private Lexer(String source) {
        this.source = source;
    }

    static List<Token> tokens(String source) {
        Lexer lexer = new Lexer(source);
        try {
            while (lexer.text()) {
                lexer.action();
            }
        } catch (Failure failure) {
            throw failure.at("line " + lexer.line);
        }
        lexer.tokens.add(new Token(Kind.END, "the end", lexer.line, false));
        return lexer.tokens;
    }

    /** Reads up to and over the next opening delimiter. Returns false where there is none. */
    private boolean text() {
        int open = source.indexOf("{{", at);
        boolean trim = open >= 0 && source.startsWith("-", open + 2) && isSpace(open + 3);
        int end = open < 0 ? source.length() : open;
        while (trim && end > at && isSpace(end - 1)) {
            end--;
        }
        if (end > at) {
            emit(Kind.TEXT, end, false);
        }
        if (open >= 0) {
            advanceTo(open + (trim ? 4 : 2));
        }
        return open >= 0;
    }

    private void action() {
        if (source.startsWith("/*", at)) {
            comment();
            return;
        }
        tokens.add(new Token(Kind.OPEN, "{{", line, false));
        boolean spaced = false;
        while (!close()) {
            if (at >= source.length()) {
                throw new Failure("an action is not closed with }}");
            }
            boolean space = isSpace(at);
            if (space) {
                advanceTo(at + 1);
            } else {
                token(spaced);
            }
            spaced = space;
        }
        tokens.add(new Token(Kind.CLOSE, "}}", tokens.get(tokens.size() - 1).line(), true));
    }

    private void comment() {
        int end = source.indexOf("*/", at + 2);
        if (end >= 0) {
            advanceTo(end + 2);
        }
        if (end < 0 || !close()) {
            throw new Failure("a comment is not closed with */}}");
        }
    }

    private boolean close() {
        if (source.startsWith("}}", at)) {
            advanceTo(at + 2);
            return true;
        } else if (isSpace(at) && source.startsWith("-}}", at + 1)) {
            advanceTo(at + 4);
            while (isSpace(at)) {
                advanceTo(at + 1);
            }
            return true;
        }
        return false;
    }

    private void token(boolean spaced) {
        char first = source.charAt(at);
        if (first == '"' || first == '`' || first == '\'') {
            emit(first == '\'' ? Kind.CHARACTER : Kind.STRING, endOfQuote(first), spaced);
        } else if (!match(NUMBER, Kind.NUMBER, spaced) && !match(SYMBOL, Kind.SYMBOL, spaced)) {
            Kind kind =
                    switch (first) {
                        case '$' -> Kind.VARIABLE;
                        case '.' -> Kind.FIELD;
                        default -> Kind.WORD;
                    };
            if (!match(NAME, kind, spaced) || (source.startsWith("-", at) && !source.startsWith("-}}", at))) {
                throw new Failure("unexpected " + Quoting.quote(source.substring(at, at + 1))
                        + " in an action; a key that holds one is read with index, as in index . \"my-key\"");
            }
        }
    }

    private int endOfQuote(char quote) {
        for (int i = at + 1; i < source.length() && (quote == '`' || source.charAt(i) != '\n'); i++) {
            if (source.charAt(i) == quote) {
                return i + 1;
            } else if (source.charAt(i) == '\\' && quote != '`') {
                i++;
            }
        }
        throw new Failure("a string is not closed with " + quote);
    }

    private boolean match(Pattern pattern, Kind kind, boolean spaced) {
        Matcher matcher = pattern.matcher(source).region(at, source.length());
        boolean found = matcher.lookingAt() && matcher.end() > at;
        if (found) {
            emit(kind, matcher.end(), spaced);
        }
        return found;
    }

    private void emit(Kind kind, int end, boolean spaced) {
        tokens.add(new Token(kind, source.substring(at, end), line, spaced));
        advanceTo(end);
    }

    private void advanceTo(int end) {
        for (; at < end; at++) {
            line += source.charAt(at) == '\n' ? 1 : 0;
        }
    }

    private boolean isSpace(int index) {
        return index < source.length() && " \t\r\n".indexOf(source.charAt(index)) >= 0;
    }
}
