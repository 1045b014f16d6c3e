package dev.plumb.cli.serve;

import dev.plumb.api.cluster.Subscription;
import dev.plumb.controller.appset.SetController;

/** The ApplicationSet loop. */
final class ApplicationSetPart implements Part {
    @Override
    public AutoCloseable start(Wiring wiring) {
        SetController controller =
                SetController.start(wiring.home(), wiring.source(), wiring.inspector()::capabilities);
        Subscription pushes = wiring.pushes().subscribe(controller::pushed);
        return () -> {
            pushes.close();
            controller.close();
        };
    }
}
