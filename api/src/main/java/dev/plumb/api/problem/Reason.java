package dev.plumb.api.problem;

/** The stable kind of a {@link Problem}. It decides exit codes, HTTP statuses and whether to try again. */
public enum Reason {
    /** A person must mend a manifest, spec, setting or argument. */
    INVALID_INPUT,
    NOT_FOUND,
    ALREADY_EXISTS,
    /** The object changed since it was read. */
    CONFLICT,
    /** The request is sound, but the present state does not allow it. */
    FAILED_PRECONDITION,
    UNAUTHENTICATED,
    FORBIDDEN,
    LIMIT_EXCEEDED,
    UNSUPPORTED,
    /** A passing fault: a host is down, slow or busy. Trying again may work. */
    UNAVAILABLE,
    INTERNAL
}
