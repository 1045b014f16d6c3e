package dev.plumb.e2e.fault;

import static dev.plumb.e2e.Docs.configMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.cluster.KubeException;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.problem.Reason;
import dev.plumb.cli.serve.ServeOptions;
import dev.plumb.controller.kube.KubeClient;
import dev.plumb.controller.kube.Kubeconfig;
import dev.plumb.e2e.AppProbe;
import dev.plumb.e2e.Doc;
import dev.plumb.e2e.Docs;
import dev.plumb.e2e.LabTest;
import dev.plumb.e2e.Scene;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

@LabTest
class MisleadingViewTest {
    private static FaultProxy proxy(Scene scene) throws Exception {
        return scene.closeLater(new FaultProxy(scene.cluster(), (method, path, status, reply) -> {}));
    }

    @Test
    void a404ThatAProxyMadeUpIsAnOutageAndNotAnAbsence(Scene scene) throws Exception {
        FaultProxy proxy = proxy(scene);
        KubeClient kube =
                scene.closeLater(KubeClient.connect(Kubeconfig.load(scene.file("proxied", proxy.kubeconfig()), "")));
        ObjectName name = new ObjectName(scene.name(), "a");
        scene.apply(configMap("a"));
        assertThat(kube.get(ApiType.CONFIG_MAP, name)).isPresent();
        assertThat(kube.get(new ApiType("unserved.example.com", "v1", "Thing", "things", true), name))
                .isEmpty();

        var unused = proxy.spoil(1, Set.of("GET"), FaultProxy.Handling.MISROUTED);

        assertThatThrownBy(() -> kube.get(ApiType.CONFIG_MAP, name))
                .isInstanceOfSatisfying(
                        KubeException.class, e -> assertThat(e.reason()).isEqualTo(Reason.UNAVAILABLE));
    }

    @Test
    void aNamespaceIsNotPrunedWhileTheWatchHidesItsNewUser(Scene shared) throws Exception {
        Scene scene = shared.isolated();
        FaultProxy proxy = proxy(scene);
        Path kubeconfig = scene.file("proxied", proxy.kubeconfig());
        scene.engine()
                .start(usual -> ServeOptions.local(kubeconfig, usual.namespace(), usual.workDir(), usual.programs()));
        Doc namespace = Docs.resource("v1", "Namespace", scene.name() + "-shared");
        AppProbe app = scene.deploy(
                scene.application("one"),
                Map.of(
                        "one/a.yaml",
                        configMap("a"),
                        "one/b.yaml",
                        configMap("b"),
                        "one/ns.yaml",
                        namespace,
                        "two/c.yaml",
                        configMap("c")));

        var heard = new CountDownLatch(1);
        proxy.holdBackEvents(scene.name() + "-two", heard);
        scene.create(scene.application("two")
                .named(scene.name() + "-two")
                .set("spec.destination.namespace", namespace.name()));
        scene.repo().delete("one/ns.yaml", "one/b.yaml");
        scene.repo().announcePush(scene.engine().url() + "/api/webhook");
        app.expect("status.operationState.syncResult.resources[name=b].status", "Pruned");
        heard.countDown();

        scene.app(scene.name() + "-two").synced();
        app.await("the Namespace to be spared", it -> Doc.dig(
                        it, "status.operationState.syncResult.resources[kind=Namespace].message")
                .toString()
                .contains("still uses it"));
        scene.live("Namespace", namespace.name()).expect("status.phase", "Active");
    }
}
