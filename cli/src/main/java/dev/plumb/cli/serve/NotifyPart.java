package dev.plumb.cli.serve;

import dev.plumb.controller.notify.Notifier;

/** Sends notifications. */
final class NotifyPart implements Part {
    @Override
    public AutoCloseable start(Wiring wiring) {
        return Notifier.start(wiring.home(), wiring.source()::commit);
    }
}
