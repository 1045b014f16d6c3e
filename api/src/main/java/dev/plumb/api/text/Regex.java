package dev.plumb.api.text;

import static java.util.Objects.requireNonNullElse;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.util.ArrayDeque;
import java.util.Deque;

/** Compiles users' regular expressions in Go's syntax, and refuses those on which RE2/J would hang or run out of room. */
public final class Regex {
    private static final int LONGEST = 4096;
    /** The matcher recurses once for each instruction that consumes nothing. */
    private static final int LARGEST_PROGRAM = 5000;

    private static final Pattern TOKEN = Pattern.compile(
            "\\(\\?[a-zA-Z-]*\\)|\\\\Q.*?(?:\\\\E|$)|\\\\[xpP]\\{\\w*\\}|\\\\.|\\[\\^?\\]?(?:\\[:\\^?\\w+:\\]|\\\\.|[^\\]])*(?:\\]|$)|\\{(?:(\\d{1,4}),)?(\\d{0,4})\\}|.",
            Pattern.DOTALL);

    private static final Pattern IGNORES_CASE = Pattern.compile("\\(\\?[a-zA-Z]*i");
    private static final Pattern HEX_ESCAPE = Pattern.compile("\\\\x\\{0*([[:xdigit:]]{1,6})\\}");

    // RE2/J never finishes looking for the other cases of these old Cyrillic letters.
    private static final int FIRST_UNFOLDABLE = 0x1C80;
    private static final int LAST_UNFOLDABLE = 0x1C88;

    private Regex() {}

    public static Pattern compile(String expression) {
        if (expression.length() > LONGEST || expandsTooFar(expression)) {
            throw tooLarge();
        } else if (IGNORES_CASE.matcher(expression).find() && namesUnfoldableLetter(expression)) {
            throw new ProblemException(
                    Reason.UNSUPPORTED,
                    "a regular expression that ignores case has a letter or range that covers U+1C80 to U+1C88",
                    "Leave those out, or use \\pL.");
        }
        try {
            Pattern pattern = Pattern.compile(expression);
            if (pattern.programSize() > LARGEST_PROGRAM) {
                throw tooLarge();
            }
            return pattern;
        } catch (StackOverflowError nestedTooDeeply) {
            throw tooLarge();
        } catch (PatternSyntaxException e) {
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    "\"" + expression + "\" is not a regular expression: " + e.getDescription(),
                    "Use RE2 syntax.");
        }
    }

    /** Counted repeats are compiled by copying, so those that are nested multiply. */
    private static boolean expandsTooFar(String expression) {
        Deque<Long> groupStarts = new ArrayDeque<>();
        long size = 0;
        long last = 0;
        for (var token = TOKEN.matcher(expression); expression.indexOf('{') >= 0 && token.find(); ) {
            if (token.group(2) != null) {
                String count = token.group(2).isEmpty() ? requireNonNullElse(token.group(1), "1") : token.group(2);
                long copies = last * Math.max(0, Integer.parseInt(count) - 1);
                size += copies;
                last += copies;
            } else if (addsNothing(token.group())) {
                // A repeat that follows applies to what came before.
            } else if (token.group().equals("(")) {
                groupStarts.push(size++);
            } else {
                size += token.group().startsWith("\\Q") ? token.group().length() : 1;
                last = token.group().equals(")") && !groupStarts.isEmpty() ? size - groupStarts.pop() : 1;
            }
            if (size > LARGEST_PROGRAM) {
                return true;
            }
        }
        return false;
    }

    private static boolean addsNothing(String token) {
        return token.startsWith("(?") || token.equals("\\Q\\E") || "*+?".contains(token);
    }

    private static boolean namesUnfoldableLetter(String expression) {
        for (var token = TOKEN.matcher(expression); token.find(); ) {
            int[] letters = unescaped(token.group()).codePoints().toArray();
            for (int i = 0; i < letters.length; i++) {
                boolean endsRange = letters[0] == '[' && i > 2 && letters[i - 1] == '-';
                if (letters[i] >= FIRST_UNFOLDABLE && letters[endsRange ? i - 2 : i] <= LAST_UNFOLDABLE) {
                    return true;
                }
            }
        }
        return false;
    }

    private static String unescaped(String token) {
        StringBuilder text = new StringBuilder();
        int at = 0;
        for (var escape = HEX_ESCAPE.matcher(token); escape.find(); at = escape.end()) {
            text.append(token, at, escape.start())
                    .appendCodePoint(Math.min(Integer.parseInt(escape.group(1), 16), Character.MAX_CODE_POINT));
        }
        return text.append(token, at, token.length()).toString().replaceAll("\\\\(?=[^\\x00-\\x7F])", "");
    }

    private static ProblemException tooLarge() {
        return new ProblemException(
                Reason.LIMIT_EXCEEDED,
                "a regular expression is over 4,096 characters long, or over 5,000 steps once its repeats are written out",
                "Simplify it.");
    }
}
