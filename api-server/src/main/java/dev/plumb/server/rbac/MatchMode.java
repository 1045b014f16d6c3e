package dev.plumb.server.rbac;

import com.google.re2j.Pattern;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.text.Glob;
import dev.plumb.api.text.Regex;
import java.util.Optional;
import java.util.function.Predicate;

/** How a rule's resource, action and object are compared. */
enum MatchMode {
    GLOB,
    REGEX;

    /** Empty where the pattern is malformed. */
    Optional<Predicate<String>> compile(String pattern) {
        if (this == GLOB) {
            return Glob.TEXT.isValid(pattern) ? Optional.of(glob(pattern)) : Optional.empty();
        }
        try {
            Pattern regex = Regex.compile(pattern);
            return Optional.of(text -> regex.matcher(text).find());
        } catch (ProblemException e) {
            return Optional.empty();
        }
    }

    // Listing checks every Application, and nearly every rule ends in a star.
    private static Predicate<String> glob(String pattern) {
        if (pattern.equals("*/*")) {
            return text -> text.indexOf('/') >= 0;
        }
        if (pattern.matches("[\\w/:.-]*\\*")) {
            String prefix = pattern.substring(0, pattern.length() - 1);
            return text -> text.startsWith(prefix);
        }
        return text -> Glob.TEXT.matches(pattern, text);
    }
}
