package dev.plumb.controller.notify;

import dev.plumb.api.cluster.StoredObject;
import dev.plumb.api.config.Durations;
import dev.plumb.api.json.Json;
import dev.plumb.api.metrics.Metrics;
import dev.plumb.api.model.ObjectMeta;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.problem.Problem;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.controller.delivery.Letter;
import dev.plumb.controller.delivery.Service;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;
import tools.jackson.databind.node.ObjectNode;

/** A notice on its way. It stays known until its delivery shows in the Application's annotation. */
final class Shipment implements Letter {
    private static final Duration LONGEST_DELAY = Duration.ofHours(24);

    /** What a shipment needs of the loop that made it. */
    interface Office {
        Optional<NotifySettings> settings(String scope);

        Variables variables();

        /** Throws where another replica may have taken over. */
        void requireLease();

        /** The shipment has arrived, or has been given up. */
        void ended(ObjectName application);

        void complain(ObjectMeta application, Problem problem);
    }

    private static final Logger LOG = LoggerFactory.getLogger(Shipment.class);

    private final Notice notice;
    private final StoredObject application;
    private final Office office;
    private volatile @Nullable Instant deliveredAt;
    private volatile boolean dropped;
    private volatile String lastFailure = "";

    Shipment(Notice notice, StoredObject application, Office office) {
        this.notice = notice;
        this.application = application;
        this.office = office;
    }

    Notice notice() {
        return notice;
    }

    Optional<Instant> deliveredAt() {
        return Optional.ofNullable(deliveredAt);
    }

    boolean isDropped() {
        return dropped;
    }

    void drop() {
        dropped = true;
    }

    @Override
    public Optional<Service> service() {
        if (!dropped && notice.since().plus(LONGEST_DELAY).isBefore(Instant.now())) {
            complain(new Problem(Reason.UNAVAILABLE, "given up after " + Durations.format(LONGEST_DELAY), ""));
            drop();
        }
        Optional<Service> service = office.settings(notice.scope())
                .filter(settings -> !dropped && notice.rule(settings).isPresent())
                .flatMap(settings -> settings.service(notice.audience().service()));
        if (service.isEmpty()) {
            drop();
            office.ended(application.name());
        }
        return service;
    }

    @Override
    public ObjectNode compose(Service service) {
        Supplier<ProblemException> gone = () -> new ProblemException(Reason.NOT_FOUND, "its trigger was removed", "");
        NotifySettings settings = office.settings(notice.scope()).orElseThrow(gone);
        ObjectNode message = office.variables()
                .compose(
                        settings,
                        notice.rule(settings).orElseThrow(gone),
                        notice.audience(),
                        service,
                        notice.subject(application));
        office.requireLease();
        return message;
    }

    @Override
    public void delivered() {
        deliveredAt = Instant.now();
        count("true");
        withContext(() -> LOG.info("Sent {}", notice.audience()));
        office.ended(application.name());
    }

    @Override
    public void failed(Problem problem) {
        count("false");
        if (!problem.message().equals(lastFailure)) {
            lastFailure = problem.message();
            office.settings(notice.scope()).ifPresent(settings -> complain(settings.scrubbed(problem)));
        }
    }

    private void complain(Problem problem) {
        withContext(() -> office.complain(application.metadata(), problem.about("notification " + notice.audience())));
    }

    private void count(String succeeded) {
        Metrics.DELIVERIES.increment(
                notice.audience().trigger(), notice.audience().service(), succeeded);
    }

    private void withContext(Runnable logging) {
        try (var name = MDC.putCloseable("application", application.name().toString());
                var revision = MDC.putCloseable("revision", Json.text(notice.status(), "sync", "revision"))) {
            logging.run();
        }
    }
}
