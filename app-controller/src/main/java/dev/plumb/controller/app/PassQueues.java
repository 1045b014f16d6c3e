package dev.plumb.controller.app;

import dev.plumb.api.config.Home;
import dev.plumb.api.model.Names;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.controller.queue.Outcome;
import dev.plumb.controller.queue.WorkQueue;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The queues in which Applications wait for a pass. Each destination cluster has its own, so one that hangs holds up no other. */
final class PassQueues implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PassQueues.class);
    private static final int DEFAULT_WORKERS = 8;

    enum Purpose {
        /**
         * To find out whether the {@link FirstComparison} can wait. That is computation alone, for all Applications at once, so
         * it gets one worker. More would take the cores from the lists, the fetches and the compiler that a start needs.
         */
        GLANCE,
        RECONCILE
    }

    record Line(String server, Purpose purpose) {}

    private final Home home;
    private final Function<ObjectName, Object> groupOf;
    private final BiFunction<Line, ObjectName, Outcome> pass;
    private final Map<Line, WorkQueue<ObjectName>> queues = new ConcurrentHashMap<>();

    /** @param groupOf the same for Applications that are likely to hang alike */
    PassQueues(Home home, Function<ObjectName, Object> groupOf, BiFunction<Line, ObjectName, Outcome> pass) {
        this.home = home;
        this.groupOf = groupOf;
        this.pass = pass;
    }

    void add(Line line, ObjectName key, WorkQueue.Priority priority) {
        queues.computeIfAbsent(line, this::open).add(key, priority);
    }

    private WorkQueue<ObjectName> open(Line line) {
        boolean glances = line.purpose() == Purpose.GLANCE;
        String name = (glances ? "glances" : "applications")
                + (line.server().equals(Names.IN_CLUSTER_SERVER) ? "" : " " + line.server());
        return new WorkQueue<>(name, glances ? 1 : workers(), groupOf, key -> pass.apply(line, key));
    }

    private int workers() {
        try {
            long wanted = home.installation().parameters().number("controller.status.processors", DEFAULT_WORKERS);
            return (int) Math.max(1, Math.min(1_000, wanted));
        } catch (ProblemException e) {
            LOG.warn("{}", e.getMessage());
            return DEFAULT_WORKERS;
        }
    }

    @Override
    public void close() {
        queues.values().forEach(WorkQueue::close);
    }
}
