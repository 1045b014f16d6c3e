package dev.plumb.e2e.fault;

import static dev.plumb.e2e.Docs.configMap;
import static dev.plumb.e2e.Docs.deployment;
import static dev.plumb.e2e.Docs.resource;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import dev.plumb.cli.serve.ServeOptions;
import dev.plumb.e2e.AppProbe;
import dev.plumb.e2e.Doc;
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
        AtomicBoolean expired = startRefused(scene, "PATCH", "/configmaps/main", 401, "Unauthorized");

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

    /** Where Plumb prunes its own Deployment, these are its rights to do so. Without them it could neither work nor leave. */
    @Test
    void accountsAndRolesAreNotPrunedBeforeTheWorkloadThatLeavesWithThem(Scene shared) throws Exception {
        Scene scene = shared.isolated();
        AtomicBoolean forbidden = startRefused(scene, "DELETE", "/deployments/web", 403, "Forbidden");
        Doc account = resource("v1", "ServiceAccount", "web");
        Doc role = resource("rbac.authorization.k8s.io/v1", "Role", "web");
        AppProbe app = scene.deploy(configMap("kept"), deployment("web"), account, role);

        scene.pushWithout(deployment("web"), account, role);
        app.expect("status.operationState.syncResult.resources[kind=Deployment].status", "SyncFailed");

        assertThat(scene.versions("ServiceAccount", "Role.rbac.authorization.k8s.io")
                        .keySet())
                .filteredOn(name -> name.endsWith("/web"))
                .hasSize(2);
        assertThat(app.get("status.operationState.syncResult.resources").findValuesAsString("status"))
                .doesNotContain("Pruned");

        forbidden.set(false);
        scene.live("Deployment", "web").gone();
        scene.live("ServiceAccount", "web").gone();
        scene.live("Role.rbac.authorization.k8s.io", "web").gone();
    }

    /** Starts Plumb behind a proxy that refuses one request, for as long as the result stays true. */
    private static AtomicBoolean startRefused(Scene scene, String method, String pathEnd, int code, String reason)
            throws Exception {
        FaultProxy proxy = scene.closeLater(new FaultProxy(scene.cluster(), (verb, path, status, reply) -> {}));
        var refusing = new AtomicBoolean(true);
        var unused = proxy.spoil(Integer.MAX_VALUE, Set.of(method), new FaultProxy.Handling() {
            @Override
            public boolean before(HttpExchange exchange) throws IOException {
                boolean refused =
                        refusing.get() && exchange.getRequestURI().getPath().endsWith(pathEnd);
                if (refused) {
                    FaultProxy.refuse(exchange, code, reason, reason);
                }
                return !refused;
            }
        });
        Path kubeconfig = scene.file("proxied-kubeconfig", proxy.kubeconfig());
        scene.engine()
                .start(usual -> ServeOptions.local(kubeconfig, usual.namespace(), usual.workDir(), usual.programs()));
        return refusing;
    }
}
