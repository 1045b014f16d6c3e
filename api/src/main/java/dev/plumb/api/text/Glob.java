package dev.plumb.api.text;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.plumb.api.problem.ProblemException;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The dialects of wildcard pattern. Each matches the whole text, case-sensitively and in linear time, and knows
 * {@code *}, {@code ?}, character classes and backslash escapes. An invalid pattern matches nothing.
 */
public enum Glob {
    /** {@code *} crosses slashes. Has {@code {a,b}} and {@code [!a-z]}. */
    TEXT,
    /** As {@link #TEXT}, but {@code *} and {@code ?} stop at a slash, and {@code **} crosses it. */
    PATH,
    /** As {@link #PATH}, but {@code **} is special only as a whole segment, and then stands for no folder too. */
    TREE,
    /** No wildcard crosses a slash. Has no alternatives, and negates a class as {@code [^a-z]}. */
    SHELL;

    private static final int CACHED_PATTERNS = 4096;
    private static final int LONGEST_PATTERN = 4096;
    private static final Map<Key, Optional<Pattern>> COMPILED = new ConcurrentHashMap<>();

    /** The dialect is null for a regular expression. */
    private record Key(@Nullable Glob dialect, String pattern) {}

    public boolean matches(String pattern, String text) {
        if (isLiteral(pattern)) {
            return pattern.equals(text);
        }
        if (pattern.equals("*")) {
            return this == TEXT || text.indexOf('/') < 0;
        }
        return compile(new Key(this, pattern))
                .filter(regex -> regex.matches(text))
                .isPresent();
    }

    public boolean matchesAny(Collection<String> patterns, String text) {
        for (String pattern : patterns) {
            if (matches(pattern, text)) {
                return true;
            }
        }
        return false;
    }

    public boolean isValid(String pattern) {
        return isLiteral(pattern) || compile(new Key(this, pattern)).isPresent();
    }

    /** A {@link #TEXT} glob, or an unanchored regular expression where the pattern is wrapped in slashes. */
    public static boolean matchesGlobOrRegex(String pattern, String text) {
        if (pattern.length() > 1 && pattern.startsWith("/") && pattern.endsWith("/")) {
            return compile(new Key(null, pattern.substring(1, pattern.length() - 1)))
                    .filter(regex -> regex.matcher(text).find())
                    .isPresent();
        }
        return TEXT.matches(pattern, text);
    }

    private static boolean isLiteral(String pattern) {
        for (int i = 0; i < pattern.length(); i++) {
            if ("*?[{\\".indexOf(pattern.charAt(i)) >= 0) {
                return false;
            }
        }
        return true;
    }

    private static Optional<Pattern> compile(Key key) {
        if (key.pattern().length() > LONGEST_PATTERN) {
            return Optional.empty();
        }
        if (COMPILED.size() > CACHED_PATTERNS) {
            COMPILED.clear();
        }
        return COMPILED.computeIfAbsent(key, Glob::translate);
    }

    private static Optional<Pattern> translate(Key key) {
        Glob dialect = key.dialect();
        try {
            return dialect == null
                    ? Optional.of(Regex.compile(key.pattern()))
                    : Optional.of(Pattern.compile(new GlobTranslator(dialect, key.pattern()).regex(), Pattern.DOTALL));
        } catch (PatternSyntaxException | ProblemException e) {
            return Optional.empty();
        }
    }
}
