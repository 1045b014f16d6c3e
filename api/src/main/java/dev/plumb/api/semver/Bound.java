package dev.plumb.api.semver;

/**
 * One comparison of a range, such as {@code >=1.2} or {@code ~1.x}.
 *
 * @param given how many of the three numbers were written; the others are wildcards, and zero in the version
 */
record Bound(String operator, Version version, int given) {
    boolean allows(Version candidate) {
        int order = candidate.compareTo(version);
        boolean equal = given == 3 ? order == 0 : sharesFirst(given, candidate);
        return switch (operator) {
            case "!=" -> !equal;
            case ">" -> order > 0 && (given == 0 || !equal);
            case "<" -> order < 0;
            case ">=", "=>" -> order >= 0;
            case "<=", "=<" -> order <= 0 || equal;
            case "~", "~>" -> order >= 0 && sharesFirst(fixedByTilde(), candidate);
            case "^" -> order >= 0 && sharesFirst(fixedByCaret(), candidate);
            default -> order >= 0 && equal;
        };
    }

    private int fixedByTilde() {
        boolean allZero = given == 3 && version.major() == 0 && version.minor() == 0 && version.patch() == 0;
        return allZero ? 0 : Math.min(given, 2);
    }

    private int fixedByCaret() {
        int throughFirstNonZero = version.major() > 0 ? 1 : version.minor() > 0 ? 2 : 3;
        return Math.min(given, throughFirstNonZero);
    }

    private boolean sharesFirst(int numbers, Version candidate) {
        return (numbers < 1 || candidate.major() == version.major())
                && (numbers < 2 || candidate.minor() == version.minor())
                && (numbers < 3 || candidate.patch() == version.patch());
    }
}
