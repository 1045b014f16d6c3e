package dev.plumb.server.http;

/** A mount that answers while the request is still arriving. It runs on the event loop, and bounds what it takes. */
public interface Dialogue extends Mount {
    interface Listener {
        void heard(byte[] part);

        void finished();
    }

    Listener open(Exchange exchange);

    @Override
    default void handle(Exchange exchange) {
        Listener listener = open(exchange);
        listener.heard(exchange.body());
        listener.finished();
    }
}
