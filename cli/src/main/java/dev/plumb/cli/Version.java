package dev.plumb.cli;

import static java.util.Objects.requireNonNullElse;

/** The release that this is, as its jar says. */
public final class Version {
    private Version() {}

    /** Such as "0.1.0"; "unreleased" when run from class files. */
    public static String number() {
        return requireNonNullElse(Version.class.getPackage().getImplementationVersion(), "unreleased");
    }

    static String line() {
        // Not the + operator, whose first use costs more than all the rest of --version.
        return "plumb ".concat(number());
    }
}
