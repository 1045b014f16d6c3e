package dev.plumb.controller.expr;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.plumb.api.problem.ProblemException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The tokens of one expression, read from first to last. The end is the empty token. */
final class Tokens {
    private static final Pattern BLANK = Pattern.compile("(?:\\s++|//[^\n]*+|/\\*(?s:.*?)\\*/)*+");
    private static final Pattern TOKEN =
            Pattern.compile("\\d[\\d_]*+(?:\\.\\d++)?(?:[eE][-+]?\\d++)?|[\\p{L}_$][\\p{L}\\d_$]*+"
                    + "|'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\"|`[^`]*+`"
                    + "|\\?\\.|\\?\\?|[=!<>]=|&&|\\|\\||[-+*/%<>!?:.,;=|#()\\[\\]{}]");
    private static final Pattern ESCAPE = Pattern.compile("\\\\(u\\p{XDigit}{4}|.)");

    private final List<String> tokens = new ArrayList<>();
    private int at;

    Tokens(String source) {
        Matcher blank = BLANK.matcher(source);
        Matcher token = TOKEN.matcher(source);
        int position = 0;
        while (blank.region(position, source.length()).lookingAt() && blank.end() < source.length()) {
            if (!token.region(blank.end(), source.length()).lookingAt()) {
                throw Expression.fault(
                        "unexpected " + source.charAt(blank.end()) + " at character " + (blank.end() + 1));
            }
            tokens.add(token.group());
            position = token.end();
        }
    }

    static boolean isName(String token) {
        return !token.isEmpty() && Character.isJavaIdentifierStart(token.charAt(0));
    }

    static boolean isString(String token) {
        return !token.isEmpty() && "'\"`".indexOf(token.charAt(0)) >= 0;
    }

    static String unquote(String token) {
        String text = token.substring(1, token.length() - 1);
        return token.startsWith("`")
                ? text
                : ESCAPE.matcher(text).replaceAll(escape -> Matcher.quoteReplacement(unescape(escape.group(1))));
    }

    private static String unescape(String code) {
        return switch (code) {
            case "n" -> "\n";
            case "r" -> "\r";
            case "t" -> "\t";
            default -> code.length() == 5 ? Character.toString(Integer.parseInt(code.substring(1), 16)) : code;
        };
    }

    String peek(int ahead) {
        return at + ahead < tokens.size() ? tokens.get(at + ahead) : "";
    }

    @CanIgnoreReturnValue
    String next() {
        String token = peek(0);
        at++;
        return token;
    }

    @CanIgnoreReturnValue
    boolean take(String token) {
        boolean found = peek(0).equals(token);
        at += found ? 1 : 0;
        return found;
    }

    void expect(String token) {
        if (!take(token)) {
            throw unexpected();
        }
    }

    String name() {
        if (!isName(peek(0))) {
            throw unexpected();
        }
        return next();
    }

    ProblemException unexpected() {
        return Expression.fault(peek(0).isEmpty() ? "it ends too early" : "unexpected " + peek(0));
    }
}
