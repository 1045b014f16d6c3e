package dev.plumb.controller.webservice;

import dev.plumb.api.model.ObjectName;
import java.time.Duration;
import java.util.Locale;
import tools.jackson.databind.node.ObjectNode;

/**
 * What one pass over a WebService did or, in a dry run, would do.
 *
 * @param target the objects concerned, each as {@code Kind/name}
 * @param desired the spec, with its defaults
 * @param actual the same fields as its children held them before the pass, and the available replicas
 */
public record Decision(
        ObjectName name, Action action, String reason, String target, ObjectNode desired, ObjectNode actual) {
    /** How long a WebService that is not ready waits for its next pass, unless something changes sooner. */
    public static final Duration REQUEUE_AFTER = Duration.ofSeconds(10);

    public enum Action {
        CREATE,
        UPDATE,
        /** It is ready, and nothing was written. */
        NOOP,
        /** There is nothing to change, and it is not ready yet. */
        REQUEUE;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
