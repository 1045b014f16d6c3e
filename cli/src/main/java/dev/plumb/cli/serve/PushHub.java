package dev.plumb.cli.serve;

import dev.plumb.api.cluster.Subscription;
import dev.plumb.api.source.Push;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** Carries word of a push from the webhook to the loops of the same process. */
final class PushHub implements Consumer<Push> {
    private final List<Consumer<Push>> listeners = new CopyOnWriteArrayList<>();

    /** The listener must not block. */
    Subscription subscribe(Consumer<Push> listener) {
        listeners.add(listener);
        return () -> listeners.remove(listener);
    }

    @Override
    public void accept(Push push) {
        listeners.forEach(listener -> listener.accept(push));
    }
}
