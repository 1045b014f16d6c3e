package dev.plumb.e2e.install;

import dev.plumb.e2e.Doc;
import dev.plumb.e2e.Docs;
import dev.plumb.e2e.Scene;
import java.util.List;
import java.util.Map;

/** A small install of Argo CD, under the names and labels that its own manifests give it. */
final class ArgoCdInstall {
    private static final String RBAC = "rbac.authorization.k8s.io/v1";
    private static final String POD = "spec.template.spec";
    private static final String CONFINED = """
            {runAsNonRoot: true, readOnlyRootFilesystem: true, allowPrivilegeEscalation: false, \
            capabilities: {drop: [ALL]}, seccompProfile: {type: RuntimeDefault}}""";

    private ArgoCdInstall() {}

    /**
     * Runs the real programs, under the rules of Argo CD's highly available install: on a read-only root, and with no two
     * Pods of a component on one node.
     *
     * @param plugin the plugin.yaml of a sidecar of the repo-server
     */
    static void run(Scene scene, String image, Doc plugin) {
        String namespace = scene.controlNamespace();
        scene.apply(Docs.resource(RBAC, "ClusterRoleBinding", namespace).with("""
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
                subjects:
                - {kind: ServiceAccount, namespace: %1$s, name: argocd-application-controller}
                - {kind: ServiceAccount, namespace: %1$s, name: argocd-server}
                """.formatted(namespace)));
        List<Doc> workloads = List.of(
                confined("argocd-redis", image)
                        .set(
                                POD + ".containers.0.args",
                                List.of("redis-server", "--save", "", "--protected-mode", "no")),
                repoServerWithSidecar(image),
                confined("argocd-server", image),
                confined("argocd-application-controller", image).set("kind", "StatefulSet"));
        scene.install(Docs.resource("v1", "ConfigMap", "plugin").set("data", Map.of("plugin.yaml", plugin.toString())));
        scene.install(service("argocd-redis", 6379));
        scene.install(service("argocd-repo-server", 8081));
        scene.install(service("argocd-server", 8080));
        for (Doc workload : workloads) {
            scene.install(Docs.resource("v1", "ServiceAccount", workload.name()));
            scene.install(workload);
        }
    }

    /** One component's Deployment, with a service account of the same name. */
    static Doc workload(String name, String image) {
        return Docs.resource("apps/v1", "Deployment", name).with("""
                spec:
                  replicas: 1
                  selector: {matchLabels: {app.kubernetes.io/name: %1$s}}
                  template:
                    metadata: {labels: {app.kubernetes.io/name: %1$s}}
                    spec: {serviceAccountName: %1$s, containers: [{name: %1$s, image: '%2$s', args: [%1$s]}]}
                """.formatted(name, image));
    }

    private static Doc confined(String name, String image) {
        return workload(name, image)
                .set(POD + ".containers.0.securityContext", Doc.yaml(CONFINED))
                .set(POD + ".containers.0.volumeMounts", List.of(Map.of("name", "tmp", "mountPath", "/tmp")))
                .with("""
                spec:
                  template:
                    spec:
                      volumes: [{name: tmp, emptyDir: {}}]
                      affinity:
                        podAntiAffinity:
                          requiredDuringSchedulingIgnoredDuringExecution:
                          - topologyKey: kubernetes.io/hostname
                            labelSelector: {matchLabels: {app.kubernetes.io/name: %s}}
                """.formatted(name));
    }

    private static Doc repoServerWithSidecar(String image) {
        return confined("argocd-repo-server", image).with("""
                spec:
                  template:
                    spec:
                      automountServiceAccountToken: false
                      initContainers:
                      - name: copy-server
                        image: '%1$s'
                        args: [cp, /usr/local/bin/argocd, /var/run/argocd/argocd-cmp-server]
                        securityContext: %2$s
                        volumeMounts: [{name: server, mountPath: /var/run/argocd}]
                      containers:
                      - name: argocd-repo-server
                        image: '%1$s'
                        args: [argocd-repo-server]
                        securityContext: %2$s
                        volumeMounts:
                        - {name: tmp, mountPath: /tmp}
                        - {name: sockets, mountPath: /home/argocd/cmp-server/plugins}
                      - name: plugin
                        image: '%1$s'
                        args: [/var/run/argocd/argocd-cmp-server]
                        securityContext: %2$s
                        volumeMounts:
                        - {name: plugin-tmp, mountPath: /tmp}
                        - {name: sockets, mountPath: /home/argocd/cmp-server/plugins}
                        - {name: server, mountPath: /var/run/argocd}
                        - {name: plugin, mountPath: /home/argocd/cmp-server/config}
                      volumes:
                      - {name: tmp, emptyDir: {}}
                      - {name: plugin-tmp, emptyDir: {}}
                      - {name: sockets, emptyDir: {}}
                      - {name: server, emptyDir: {}}
                      - {name: plugin, configMap: {name: plugin}}
                """.formatted(image, CONFINED));
    }

    private static Doc service(String name, int port) {
        return Docs.resource("v1", "Service", name)
                .with("spec: {selector: {app.kubernetes.io/name: %s}, ports: [{port: %d}]}".formatted(name, port));
    }
}
