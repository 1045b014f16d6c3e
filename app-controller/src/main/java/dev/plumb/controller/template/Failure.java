package dev.plumb.controller.template;

import dev.plumb.api.problem.Reason;

/** Why a template cannot be parsed or run. {@link GoTemplate} adds where, and turns it into a problem. */
final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Reason reason;

    Failure(String message) {
        this(Reason.INVALID_INPUT, message);
    }

    Failure(Reason reason, String message) {
        super(message, null, false, false);
        this.reason = reason;
    }

    Reason reason() {
        return reason;
    }

    /** The same failure, led by where it happened. */
    Failure at(String place) {
        return new Failure(reason, place + ": " + getMessage());
    }
}
