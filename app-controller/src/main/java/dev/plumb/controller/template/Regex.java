package dev.plumb.controller.template;

import static java.util.Objects.requireNonNullElse;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.util.ArrayDeque;
import java.util.Deque;

/** Compiles users' regular expressions in Go's syntax, within Go's limits, which RE2/J does not enforce itself. */
public final class Regex {
    private static final int LONGEST = 4096;
    private static final int MOST_REPEATS = 1000;
    private static final Pattern TOKEN = Pattern.compile(
            "\\\\Q.*?(?:\\\\E|$)|\\\\[xpP]\\{\\w*\\}|\\\\.|\\[\\^?\\]?(?:\\[:\\^?\\w+:\\]|\\\\.|[^\\]])*\\]|\\{(?:(\\d{1,4}),)?(\\d{0,4})\\}|.",
            Pattern.DOTALL);

    private Regex() {}

    public static Pattern compile(String expression) {
        if (expression.length() > LONGEST || repeatsTooOften(expression)) {
            throw new ProblemException(
                    Reason.LIMIT_EXCEEDED,
                    "a regular expression is over 4,096 characters long, or repeats something over 1,000 times",
                    "Simplify it.");
        }
        try {
            return Pattern.compile(expression);
        } catch (PatternSyntaxException e) {
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    "\"" + expression + "\" is not a regular expression: " + e.getDescription(),
                    "Use RE2 syntax.");
        }
    }

    /** Counted repeats are compiled by copying, so those that are nested multiply. */
    private static boolean repeatsTooOften(String expression) {
        Deque<Integer> enclosing = new ArrayDeque<>();
        int mostInGroup = 1;
        int last = 1;
        for (var token = TOKEN.matcher(expression); expression.indexOf('{') >= 0 && token.find(); ) {
            if (token.group().equals("(")) {
                enclosing.push(mostInGroup);
                mostInGroup = 1;
                last = 1;
            } else if (token.group().equals(")") && !enclosing.isEmpty()) {
                last = mostInGroup;
                mostInGroup = enclosing.pop();
            } else if (token.group(2) != null) {
                String count = token.group(2).isEmpty() ? requireNonNullElse(token.group(1), "1") : token.group(2);
                last *= Math.max(1, Integer.parseInt(count));
            } else {
                last = 1;
            }
            mostInGroup = Math.max(mostInGroup, last);
            if (mostInGroup > MOST_REPEATS) {
                return true;
            }
        }
        return false;
    }
}
