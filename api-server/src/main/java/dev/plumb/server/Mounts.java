package dev.plumb.server;

import dev.plumb.api.config.Installation;
import dev.plumb.api.json.Json;
import dev.plumb.api.problem.Problem;
import dev.plumb.server.grpc.GrpcMount;
import dev.plumb.server.grpc.Reflection;
import dev.plumb.server.http.Dialogue;
import dev.plumb.server.http.Exchange;
import dev.plumb.server.http.Mount;
import dev.plumb.server.rbac.Permissions;
import dev.plumb.server.rest.OpenApi;
import dev.plumb.server.rest.RestMount;
import dev.plumb.server.route.Backend;
import dev.plumb.server.route.Route;
import dev.plumb.server.route.Routes;
import dev.plumb.server.route.Services;
import dev.plumb.server.schema.Schema;
import dev.plumb.server.sso.DexProxy;
import dev.plumb.server.sso.LoginFlow;
import dev.plumb.server.ui.WebUi;
import java.time.Clock;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decides who answers a request. Each part is built when it is first asked for. */
final class Mounts implements AutoCloseable {
    private final Lazy<Services> services;
    private final Mount webhooks;
    private final Mount rest;
    private final Mount grpc;
    private final Dialogue reflection;
    private final Mount openApi;
    private final Mount login;
    private final Mount dex;
    private final Mount health = exchange -> exchange.sendText(200, "ok\n");
    private final Mount pages = lazy(WebUi::new);

    Mounts(Backend backend, Permissions permissions, Clock clock) {
        Supplier<Installation> installation = backend.home()::installation;
        services = new Lazy<>(() -> Services.of(backend, permissions, clock));
        Lazy<List<Route>> routes = new Lazy<>(() -> Routes.of(services.get()));
        webhooks = new WebhookMount(backend.home(), backend.pushes());
        rest = lazy(() -> new RestMount(services.get(), routes.get()));
        Lazy<Schema> schema = new Lazy<>(Schema::load);
        grpc = lazy(() -> new GrpcMount(services.get(), routes.get(), schema.get()));
        Lazy<Reflection> descriptions = new Lazy<>(() -> new Reflection(schema.get(), routes.get()));
        reflection = exchange -> descriptions.get().open(exchange);
        Lazy<byte[]> document = new Lazy<>(() -> Json.bytes(OpenApi.of(routes.get(), schema.get(), backend.version())));
        openApi = exchange -> exchange.send(200, "application/json", document.get());
        login = lazy(() -> new LoginFlow(
                installation, services.get().signOn(), services.get().sessions(), clock));
        dex = lazy(() -> new DexProxy(installation, services.get().signOn()));
    }

    Mount choose(Exchange exchange) {
        String path = exchange.path();
        if (exchange.header("Content-Type").startsWith("application/grpc")) {
            return path.startsWith("/grpc.reflection.") ? reflection : grpc;
        } else if (path.equals("/swagger.json") || path.equals("/openapi.json")) {
            return openApi;
        } else if (path.equals("/api/webhook")) {
            return webhooks;
        } else if (path.startsWith("/api/dex/")) {
            return dex;
        } else if (path.startsWith("/api/")) {
            return rest;
        } else if (path.startsWith("/auth/")) {
            return login;
        }
        return path.equals("/healthz") ? health : pages;
    }

    @Override
    public void close() {
        services.ifMade(made -> made.streams().close());
    }

    private static Mount lazy(Supplier<Mount> maker) {
        Lazy<Mount> mount = new Lazy<>(maker);
        return new Mount() {
            @Override
            public void handle(Exchange exchange) {
                mount.get().handle(exchange);
            }

            @Override
            public void refuse(Exchange exchange, Problem problem) {
                mount.get().refuse(exchange, problem);
            }
        };
    }

    private static final class Lazy<T> {
        private final Supplier<T> maker;
        private @Nullable T made;

        Lazy(Supplier<T> maker) {
            this.maker = maker;
        }

        synchronized T get() {
            if (made == null) {
                made = maker.get();
            }
            return made;
        }

        synchronized void ifMade(Consumer<T> action) {
            if (made != null) {
                action.accept(made);
            }
        }
    }
}
