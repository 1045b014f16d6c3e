package dev.plumb.e2e.fault;

import static dev.plumb.e2e.Docs.configMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import dev.plumb.cli.serve.ServeOptions;
import dev.plumb.e2e.AppProbe;
import dev.plumb.e2e.LabTest;
import dev.plumb.e2e.Scene;
import dev.plumb.e2e.Wait;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

@LabTest
class RefusedWriteTest {
    @Test
    void aWriteThatMeetsExpiredCredentialsIsTriedAgainAndRunsNoHookAgain(Scene shared) throws Exception {
        Scene scene = shared.isolated();
        FaultProxy proxy = scene.closeLater(new FaultProxy(scene.cluster(), (method, path, status, reply) -> {}));
        var expired = new AtomicBoolean(true);
        var unused = proxy.spoil(Integer.MAX_VALUE, Set.of("PATCH"), new FaultProxy.Handling() {
            @Override
            public boolean before(HttpExchange exchange) throws IOException {
                boolean refused =
                        expired.get() && exchange.getRequestURI().getPath().endsWith("/configmaps/main");
                if (refused) {
                    FaultProxy.refuse(exchange, 401, "Unauthorized", "Unauthorized");
                }
                return !refused;
            }
        });
        Path kubeconfig = scene.file("proxied-kubeconfig", proxy.kubeconfig());
        scene.engine()
                .start(usual -> ServeOptions.local(kubeconfig, usual.namespace(), usual.workDir(), usual.programs()));

        scene.repo().commit(Scene.files(configMap("hook").argo("hook", "PreSync"), configMap("main")));
        AppProbe app = scene.create(scene.application());
        String message = Wait.until(
                "the refusal",
                () -> app.text("status.operationState.message"),
                text -> text.contains("refused the credentials"));
        assertThat(message).startsWith("waiting for the cluster");
        String hook = scene.live("ConfigMap", "hook").text("metadata.uid");

        expired.set(false);
        assertThat(app.synced().text("status.operationState.retryCount")).isEmpty();
        assertThat(scene.live("ConfigMap", "hook").text("metadata.uid")).isEqualTo(hook);
    }
}
