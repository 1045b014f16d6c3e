package dev.plumb.api.semver;

import static java.util.Objects.requireNonNullElse;

import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A semantic version. A leading "v" and a missing minor or patch number are accepted.
 *
 * @param original the text as it was written
 */
public record Version(long major, long minor, long patch, String prerelease, String metadata, String original)
        implements Comparable<Version> {
    static final String SUFFIXES = "(?:-([0-9A-Za-z.-]++))?(?:\\+([0-9A-Za-z.-]++))?";
    private static final Pattern FORM =
            Pattern.compile("v?(\\d{1,18})(?:\\.(\\d{1,18}))?(?:\\.(\\d{1,18}))?" + SUFFIXES);

    public static Optional<Version> parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        String prerelease = requireNonNullElse(parts.group(4), "");
        if (!prerelease.isEmpty() && !Arrays.stream(prerelease.split("\\.", -1)).allMatch(Version::isIdentifier)) {
            return Optional.empty();
        }
        return Optional.of(new Version(
                number(parts.group(1)),
                number(parts.group(2)),
                number(parts.group(3)),
                prerelease,
                requireNonNullElse(parts.group(5), ""),
                text));
    }

    /** Precedence, in which build metadata plays no part. */
    @Override
    public int compareTo(Version other) {
        int order =
                Arrays.compare(new long[] {major, minor, patch}, new long[] {other.major, other.minor, other.patch});
        if (order != 0 || prerelease.equals(other.prerelease)) {
            return Integer.signum(order);
        }
        if (prerelease.isEmpty() || other.prerelease.isEmpty()) {
            return prerelease.isEmpty() ? 1 : -1;
        }
        return Integer.signum(
                Arrays.compare(prerelease.split("\\."), other.prerelease.split("\\."), Version::compareIdentifiers));
    }

    /** The full form, without a leading "v". */
    @Override
    public String toString() {
        return major + "." + minor + "." + patch + (prerelease.isEmpty() ? "" : "-" + prerelease)
                + (metadata.isEmpty() ? "" : "+" + metadata);
    }

    private static long number(@Nullable String digits) {
        return digits == null ? 0 : Long.parseLong(digits);
    }

    private static boolean isIdentifier(String part) {
        return !part.isEmpty() && !(isNumeric(part) && part.length() > 1 && part.startsWith("0"));
    }

    private static boolean isNumeric(String part) {
        return part.chars().allMatch(Character::isDigit);
    }

    private static int compareIdentifiers(String a, String b) {
        if (isNumeric(a) != isNumeric(b)) {
            return isNumeric(a) ? -1 : 1;
        }
        return isNumeric(a) && a.length() != b.length() ? a.length() - b.length() : a.compareTo(b);
    }
}
