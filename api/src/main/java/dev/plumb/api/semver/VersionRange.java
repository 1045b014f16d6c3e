package dev.plumb.api.semver;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A set of versions: {@code 1.*}, {@code ~1.2}, {@code ^2}, {@code >=1.0, <2 || 3.x}, {@code 1.2 - 1.4}. An alternative
 * admits prereleases only if one of its bounds names one, as {@code *-0} does.
 */
public final class VersionRange {
    private static final String NUMBER = "(\\d{1,18}|[xX*])";
    private static final Pattern BOUND = Pattern.compile("\\s*+(!=|>=|=>|<=|=<|~>|[=<>~^]|)\\s*+v?" + NUMBER + "(?:\\."
            + NUMBER + ")?(?:\\." + NUMBER + ")?" + Version.SUFFIXES + "(?:\\s*+,|\\s++|$)");
    private static final Pattern SPAN = Pattern.compile("(?<![^\\s,])([^\\s,]++)\\s++-\\s++([^\\s,]++)");

    private final List<List<Bound>> alternatives;

    private VersionRange(List<List<Bound>> alternatives) {
        this.alternatives = alternatives;
    }

    /** Reads any range, a plain version included. */
    public static Optional<VersionRange> parse(String text) {
        List<List<Bound>> alternatives = new ArrayList<>();
        for (String alternative : text.split("\\|\\|", -1)) {
            List<Bound> bounds =
                    bounds(SPAN.matcher(alternative).replaceAll(">=$1, <=$2").strip());
            if (bounds.isEmpty()) {
                return Optional.empty();
            }
            alternatives.add(bounds);
        }
        return Optional.of(new VersionRange(alternatives));
    }

    /** Reads a targetRevision, where anything that is a version, even "1.2", is a name and no range. */
    public static Optional<VersionRange> ofRevision(String revision) {
        boolean mayBeRange = !revision.isEmpty() && "0123456789vxX*!=<>~^ ".indexOf(revision.charAt(0)) >= 0;
        return mayBeRange && Version.parse(revision).isEmpty() ? parse(revision) : Optional.empty();
    }

    public boolean contains(Version version) {
        return alternatives.stream().anyMatch(bounds -> allow(bounds, version));
    }

    /** The name of the highest version in range. Names that are no versions are passed over. */
    public Optional<String> highest(Collection<String> names) {
        return names.stream()
                .flatMap(name -> Version.parse(name).stream())
                .filter(this::contains)
                .max(Comparator.<Version>naturalOrder().thenComparing(Version::original))
                .map(Version::original);
    }

    private static boolean allow(List<Bound> bounds, Version version) {
        boolean eligible = version.prerelease().isEmpty()
                || bounds.stream()
                        .anyMatch(bound -> !bound.version().prerelease().isEmpty());
        return eligible && bounds.stream().allMatch(bound -> bound.allows(version));
    }

    /** The bounds of one alternative; none if it is malformed. */
    private static List<Bound> bounds(String text) {
        List<Bound> bounds = new ArrayList<>();
        Matcher bound = BOUND.matcher(text);
        for (int at = 0; at < text.length(); at = bound.end()) {
            if (!bound.region(at, text.length()).lookingAt()) {
                return List.of();
            }
            bounds.add(bound(bound));
        }
        return bounds;
    }

    private static Bound bound(Matcher parts) {
        long[] numbers = new long[3];
        int given = 0;
        for (; given < 3; given++) {
            String number = parts.group(2 + given);
            if (number == null || !Character.isDigit(number.charAt(0))) {
                break;
            }
            numbers[given] = Long.parseLong(number);
        }
        String prerelease = requireNonNullElse(parts.group(5), "");
        return new Bound(parts.group(1), new Version(numbers[0], numbers[1], numbers[2], prerelease, "", ""), given);
    }
}
