package dev.plumb.cli.serve;

import dev.plumb.controller.notify.Notifier;
import dev.plumb.controller.share.Membership;

/** Sends notifications. */
record NotifyPart(Membership membership) implements Part {
    @Override
    public AutoCloseable start(Wiring wiring) {
        return Notifier.start(wiring.home(), wiring.source()::commit, membership::requireLease);
    }
}
