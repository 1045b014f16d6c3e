package dev.plumb.controller.notify;

import dev.plumb.api.model.ObjectMeta;
import dev.plumb.api.problem.Problem;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * What one Application has sent and is sending. Only the pass over that Application touches it.
 *
 * <p>A delivery is recorded after it is made, so a crash in between repeats a message and never loses one. A shipment
 * is kept until the watch shows its record, so that a lagging watch does not repeat it.
 */
final class Ledger {
    /** A notice that has waited this long is stored on the Application. */
    static final Duration PROMPT = Duration.ofMillis(500);

    private final String uid;
    private final Map<SentState.Key, Shipment> shipments = new LinkedHashMap<>();
    private final Set<String> complaints = new HashSet<>();
    // Keys whose condition was seen false. Writing that down may conflict, and they must fire again all the same.
    private final Set<SentState.Key> lapsed = new HashSet<>();
    private boolean restored;

    Ledger(String uid) {
        this.uid = uid;
    }

    boolean isFor(ObjectMeta application) {
        return uid.equals(application.uid());
    }

    /** The notices that an earlier process left unsent; empty from the second call on. */
    List<Notice> restore(ObjectMeta application) {
        List<Notice> stored = restored ? List.of() : Notice.storedOn(application);
        restored = true;
        return stored;
    }

    /** Whether this is the first time that a problem comes up. */
    boolean isNews(Problem problem) {
        return complaints.add(problem.message());
    }

    /** The stored state with every delivery since. Shipments that nobody wants any longer are dropped. */
    SentState settle(ObjectMeta application, Predicate<Notice> wanted) {
        SentState state = new SentState(application);
        lapsed.removeIf(key -> !state.has(key));
        lapsed.forEach(state::remove);
        shipments.values().stream()
                .filter(shipment -> !wanted.test(shipment.notice()))
                .forEach(Shipment::drop);
        shipments
                .entrySet()
                .removeIf(entry -> entry.getValue().deliveredAt().isPresent()
                        ? state.has(entry.getKey())
                        : entry.getValue().isDropped());
        shipments.forEach((key, shipment) -> shipment.deliveredAt().ifPresent(time -> state.add(key, time)));
        return state;
    }

    boolean has(SentState.Key key) {
        return shipments.containsKey(key);
    }

    void add(SentState.Key key, Shipment shipment) {
        shipments.put(key, shipment);
    }

    /** The condition is false, so it may fire again. A message that is still on its way goes on. */
    void lapse(SentState.Key key, SentState state) {
        if (state.has(key)) {
            lapsed.add(key);
        }
        state.remove(key);
        shipments.computeIfPresent(
                key, (unused, shipment) -> shipment.deliveredAt().isPresent() ? null : shipment);
    }

    List<Notice> unsent() {
        return shipments.values().stream()
                .filter(shipment -> shipment.deliveredAt().isEmpty())
                .map(Shipment::notice)
                .toList();
    }
}
