package dev.plumb.cli.backend;

import dev.plumb.api.cluster.Subscription;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.problem.Problem;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The successive states of one Application, for a command to wait on. A passing outage only delays them. */
public final class Updates implements AutoCloseable {
    private sealed interface News {}

    private record Changed(ObjectNode application) implements News {}

    private record Failed(Problem problem) implements News {}

    private final BlockingQueue<News> queue;
    private final Subscription subscription;
    private @Nullable ObjectNode latest;

    private Updates(BlockingQueue<News> queue, Subscription subscription) {
        this.queue = queue;
        this.subscription = subscription;
    }

    public static Updates of(Applications applications, ObjectName name) {
        BlockingQueue<News> queue = new LinkedBlockingQueue<>();
        return new Updates(queue, applications.watch(name, new Applications.Watcher() {
            @Override
            public void changed(ObjectNode application) {
                queue.add(new Changed(application));
            }

            @Override
            public void gone() {
                failed(new Problem(Reason.NOT_FOUND, "Application " + name + " no longer exists", ""));
            }

            @Override
            public void failed(Problem problem) {
                if (problem.reason() != Reason.UNAVAILABLE) {
                    queue.add(new Failed(problem));
                }
            }
        }));
    }

    /**
     * The first state that passes the test, beginning with the latest one seen; empty if the deadline comes first.
     * Throws {@link Reason#NOT_FOUND} once the Application is gone.
     */
    public Optional<ObjectNode> until(Predicate<ObjectNode> test, Deadline deadline) {
        while (latest == null || !test.test(latest)) {
            News news = next(deadline);
            if (news instanceof Failed failed) {
                throw new ProblemException(failed.problem());
            } else if (news instanceof Changed changed) {
                latest = changed.application();
            } else {
                return Optional.empty();
            }
        }
        return Optional.of(latest);
    }

    public Optional<ObjectNode> latest() {
        return Optional.ofNullable(latest);
    }

    private @Nullable News next(Deadline deadline) {
        try {
            return queue.poll(deadline.nanosLeft(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ProblemException(Reason.UNAVAILABLE, "interrupted while waiting", "", e);
        }
    }

    @Override
    public void close() {
        subscription.close();
    }
}
