package dev.plumb.server.call;

import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** The source of a stream. It is asked for one message at a time, and only when the client can take one. */
public interface Feed extends AutoCloseable {
    /** Begins to collect messages, and runs the task, which does not block, whenever there may be a new one. */
    void start(Runnable wake);

    /**
     * The next message, if there is one now. Also called every second or so while there is none, and throws once the
     * caller has lost the permission.
     */
    Optional<JsonNode> next();

    /** Whether no message is left and none will come. */
    default boolean isFinished() {
        return false;
    }

    @Override
    void close();
}
