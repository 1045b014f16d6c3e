package dev.plumb.e2e.install;

import dev.plumb.e2e.Doc;
import dev.plumb.e2e.Docs;
import dev.plumb.e2e.Scene;
import java.util.List;

/** A small install of Argo CD's real programs, under the names and labels that its own manifests give them. */
final class RealArgoCd {
    private static final String RBAC = "rbac.authorization.k8s.io/v1";

    private RealArgoCd() {}

    static void install(Scene scene, String image) {
        String namespace = scene.controlNamespace();
        scene.apply(Docs.resource(RBAC, "ClusterRoleBinding", namespace).with("""
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
                subjects:
                - {kind: ServiceAccount, namespace: %1$s, name: argocd-application-controller}
                - {kind: ServiceAccount, namespace: %1$s, name: argocd-server}
                """.formatted(namespace)));
        List<Doc> workloads = List.of(
                workload("argocd-redis", image)
                        .set(
                                "spec.template.spec.containers.0.args",
                                List.of("redis-server", "--save", "", "--protected-mode", "no")),
                workload("argocd-repo-server", image),
                workload("argocd-server", image),
                workload("argocd-application-controller", image).set("kind", "StatefulSet"));
        scene.install(service("argocd-redis", 6379));
        scene.install(service("argocd-repo-server", 8081));
        scene.install(service("argocd-server", 8080));
        for (Doc workload : workloads) {
            scene.install(Docs.resource("v1", "ServiceAccount", workload.name()));
            scene.install(workload);
        }
    }

    private static Doc workload(String name, String image) {
        return Docs.resource("apps/v1", "Deployment", name).with("""
                spec:
                  replicas: 1
                  selector: {matchLabels: {app.kubernetes.io/name: %1$s}}
                  template:
                    metadata: {labels: {app.kubernetes.io/name: %1$s}}
                    spec: {serviceAccountName: %1$s, containers: [{name: %1$s, image: '%2$s', args: [%1$s]}]}
                """.formatted(name, image));
    }

    private static Doc service(String name, int port) {
        return Docs.resource("v1", "Service", name)
                .with("spec: {selector: {app.kubernetes.io/name: %s}, ports: [{port: %d}]}".formatted(name, port));
    }
}
