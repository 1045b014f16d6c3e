package dev.plumb.cli.serve;

import dev.plumb.controller.webservice.WebServiceController;

/** The WebService loop. */
final class WebServicePart implements Part {
    @Override
    public AutoCloseable start(Wiring wiring) {
        return WebServiceController.start(wiring.kube(), wiring.options().namespace());
    }
}
