package dev.plumb.server;

import dev.plumb.api.config.Home;
import dev.plumb.api.config.Installation;
import dev.plumb.api.problem.Problem;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.source.Push;
import dev.plumb.server.http.BodyLimit;
import dev.plumb.server.http.Exchange;
import dev.plumb.server.http.Mount;
import dev.plumb.server.http.Statuses;
import dev.plumb.server.webhook.Webhooks;
import java.time.Instant;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** {@code POST /api/webhook}: hands each verified push on. */
final class WebhookMount implements Mount {
    private static final Logger LOG = LoggerFactory.getLogger(WebhookMount.class);

    private final Home home;
    private final Consumer<Push> pushes;

    WebhookMount(Home home, Consumer<Push> pushes) {
        this.home = home;
        this.pushes = pushes;
    }

    @Override
    public void handle(Exchange exchange) {
        if (!exchange.method().equals("POST")) {
            exchange.addHeader("Allow", "POST").sendText(405, "Webhooks are sent with POST.\n");
            return;
        }
        Webhooks.receive(exchange.headers(), exchange.body(), home.installation(), Instant.now())
                .forEach(pushes);
        exchange.sendText(200, "");
    }

    @Override
    public void refuse(Exchange exchange, Problem problem) {
        LOG.info("Refused a webhook: {}", problem.text());
        boolean ours = problem.reason() == Reason.UNAVAILABLE || problem.reason() == Reason.INTERNAL;
        exchange.sendText(ours ? Statuses.http(problem.reason()) : 400, problem.text() + "\n");
    }

    @Override
    public BodyLimit bodyLimit(Installation installation) {
        return BodyLimit.of(installation, "webhook.maxPayloadSizeMB", 50);
    }
}
