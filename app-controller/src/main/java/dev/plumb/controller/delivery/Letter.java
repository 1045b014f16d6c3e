package dev.plumb.controller.delivery;

import dev.plumb.api.problem.Problem;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** One message that waits in an {@link Outbox}. Its methods are called on the outbox's threads. */
public interface Letter {
    /** The service as it is configured now. Empty once the message is no longer wanted, which drops it. */
    Optional<Service> service();

    /** Called for each attempt, so that a mended template takes effect. */
    ObjectNode compose(Service service);

    void delivered();

    /** The attempt failed, and another will follow. */
    void failed(Problem problem);
}
