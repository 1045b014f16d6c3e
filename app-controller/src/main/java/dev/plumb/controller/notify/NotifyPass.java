package dev.plumb.controller.notify;

import dev.plumb.api.cluster.StoredObject;
import dev.plumb.api.json.Json;
import dev.plumb.controller.delivery.Outbox;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.node.ObjectNode;

/** One look at one Application: what has arrived, what is newly due, and what to record. */
final class NotifyPass {
    private final StoredObject application;
    private final Ledger ledger;
    private final Map<NotifySettings, Set<Audience>> audiences;
    private final Instant now = Instant.now();
    private final SentState state;

    NotifyPass(StoredObject application, Ledger ledger, Map<NotifySettings, Set<Audience>> audiences) {
        this.application = application;
        this.ledger = ledger;
        this.audiences = audiences;
        state = ledger.settle(
                application.metadata(), notice -> subscribed(notice).isPresent());
    }

    /** Puts every notice that is due, and neither sent nor on its way, into the outbox. */
    void dispatch(Outbox outbox, Shipment.Office office) {
        due(office.variables()).forEach((key, notice) -> subscribed(notice)
                .filter(settings -> !state.has(key) && !ledger.has(key))
                .flatMap(settings -> settings.service(notice.audience().service()))
                .ifPresent(service -> {
                    Shipment shipment = new Shipment(notice, application, office);
                    ledger.add(key, shipment);
                    outbox.add(
                            notice.scope() + "/" + notice.audience().service(),
                            service,
                            notice.audience().recipient(),
                            shipment);
                }));
    }

    /** The annotations to write, as a merge patch. */
    ObjectNode changedAnnotations() {
        ObjectNode patch = Json.object();
        if (!state.isSameAs(new SentState(application.metadata()))) {
            patch.put(SentState.ANNOTATION, state.text());
        }
        String unsent = Notice.annotation(
                ledger.unsent().stream().filter(notice -> !isFresh(notice)).toList());
        if (!Objects.equals(unsent, application.metadata().annotations().get(Notice.ANNOTATION))) {
            patch.put(Notice.ANNOTATION, unsent);
        }
        return patch;
    }

    /** Whether a notice is on its way that is too young to be stored. */
    boolean hasFreshNotices() {
        return ledger.unsent().stream().anyMatch(this::isFresh);
    }

    private Map<SentState.Key, Notice> due(Variables variables) {
        Map<SentState.Key, Notice> due = new LinkedHashMap<>();
        for (Notice notice : ledger.restore(application.metadata())) {
            subscribed(notice)
                    .flatMap(notice::rule)
                    .ifPresent(rule -> due.put(rule.key(notice.occasion(), notice.scope(), notice.audience()), notice));
        }
        ObjectNode tree = application.tree();
        if (!Evaluation.awaitsComparison(tree)) {
            audiences.forEach((settings, listeners) -> {
                Evaluation evaluation = Evaluation.of(settings, listeners, tree, variables, now);
                evaluation.firing().forEach(due::putIfAbsent);
                evaluation.lapsed().forEach(key -> ledger.lapse(key, state));
            });
            state.trim(due.keySet());
        }
        return due;
    }

    private Optional<NotifySettings> subscribed(Notice notice) {
        return audiences.entrySet().stream()
                .filter(entry -> entry.getKey().scope().equals(notice.scope())
                        && entry.getValue().contains(notice.audience()))
                .map(Map.Entry::getKey)
                .findFirst();
    }

    private boolean isFresh(Notice notice) {
        return notice.since().plus(Ledger.PROMPT).isAfter(now)
                && !notice.since().isAfter(now);
    }
}
