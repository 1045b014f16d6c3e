package dev.plumb.controller.delivery;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** One configured receiver of messages. */
public interface Service {
    /** The keys that lead to this service's block in a template. */
    List<String> block();

    /** The message as it will be sent, without credentials. */
    ObjectNode compose(Content content);

    /** Throws {@link DeliveryFailure} unless the receiver took the message. */
    void send(ObjectNode message);

    /** Messages with the same lane leave in order, and share a rate limit. It may hold a credential. */
    default String lane(String serviceName, String recipient) {
        return serviceName + ":" + recipient;
    }

    default int perMinute() {
        return Integer.MAX_VALUE;
    }

    /** One message that says what two do, if there is one. */
    default Optional<ObjectNode> merge(ObjectNode first, ObjectNode second) {
        return Optional.empty();
    }

    /** The wait after this many failures in a row. */
    default Duration backoff(int failures) {
        return Outbox.doubled(Duration.ofSeconds(1), failures, Duration.ofMinutes(1));
    }
}
