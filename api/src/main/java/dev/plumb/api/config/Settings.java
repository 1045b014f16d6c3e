package dev.plumb.api.config;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The keys of one ConfigMap, read as typed values. A malformed value is an error that names its key. */
public record Settings(String configMap, Map<String, String> values) {
    /** The trimmed value, or "". */
    public String text(String key) {
        return values.getOrDefault(key, "").strip();
    }

    public boolean flag(String key, boolean fallback) {
        return switch (text(key).toLowerCase(Locale.ROOT)) {
            case "" -> fallback;
            case "true" -> true;
            case "false" -> false;
            default -> throw invalid(key, "is neither true nor false");
        };
    }

    public long number(String key, long fallback) {
        try {
            return text(key).isEmpty() ? fallback : Long.parseLong(text(key));
        } catch (NumberFormatException e) {
            throw invalid(key, "is not a whole number");
        }
    }

    /** A duration such as 90s or 1h30m. A bare number counts seconds. */
    public Duration duration(String key, Duration fallback) {
        return text(key).isEmpty()
                ? fallback
                : Durations.parseOrSeconds(text(key))
                        .orElseThrow(() -> invalid(key, "is not a duration such as 90s or 3m"));
    }

    /** The entries of a comma-separated value. */
    public List<String> list(String key) {
        return Arrays.stream(text(key).split(","))
                .map(String::strip)
                .filter(entry -> !entry.isEmpty())
                .toList();
    }

    /** The error for a value that cannot be used, as in {@code invalid("url", "has no scheme")}. */
    public ProblemException invalid(String key, String cause) {
        return new ProblemException(
                Reason.INVALID_INPUT,
                "ConfigMap " + configMap + ": " + key + " " + cause,
                "Correct or remove that key.");
    }
}
