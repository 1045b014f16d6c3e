package dev.plumb.controller.delivery;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.time.Duration;

/** A message was not taken. {@link Reason#UNAVAILABLE} blames the receiver, and any other reason the message. */
final class DeliveryFailure extends ProblemException {
    private static final long serialVersionUID = 1;

    private final Duration retryAfter;

    private DeliveryFailure(Reason reason, String cause, Duration retryAfter) {
        super(reason, cause, "");
        this.retryAfter = retryAfter;
    }

    static DeliveryFailure unavailable(String cause) {
        return throttled(cause, Duration.ZERO);
    }

    static DeliveryFailure throttled(String cause, Duration retryAfter) {
        return new DeliveryFailure(Reason.UNAVAILABLE, cause, retryAfter);
    }

    static DeliveryFailure rejected(String cause) {
        return new DeliveryFailure(Reason.INVALID_INPUT, cause, Duration.ZERO);
    }

    /** The least wait that the receiver asked for. */
    Duration retryAfter() {
        return retryAfter;
    }
}
