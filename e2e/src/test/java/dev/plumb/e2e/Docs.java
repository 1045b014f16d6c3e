package dev.plumb.e2e;

import dev.plumb.api.json.Json;
import dev.plumb.api.model.Names;
import java.util.Locale;
import java.util.Map;

/** Small manifests. The image tag {@code never} keeps a Pod Pending, and {@code fail} fails it. */
public final class Docs {
    private Docs() {}

    public static Doc resource(String apiVersion, String kind, String name) {
        return Doc.of(Json.object().put("apiVersion", apiVersion).put("kind", kind))
                .named(name);
    }

    /** Holds {@code key: value}. */
    public static Doc configMap(String name) {
        return configMap(name, "value");
    }

    /** Holds the value under {@code key}. */
    public static Doc configMap(String name, String value) {
        return resource("v1", "ConfigMap", name).set("data.key", value);
    }

    public static Doc secret(String name, Map<String, String> stringData) {
        return resource("v1", "Secret", name).set("stringData", stringData);
    }

    /** A repository, repo-creds or cluster Secret. */
    public static Doc argoSecret(String name, String type, Map<String, String> values) {
        return secret(name, values).label(Names.SECRET_TYPE, type);
    }

    public static Doc deployment(String name) {
        return deployment(name, "web:1");
    }

    /** One replica, with one container named main. */
    public static Doc deployment(String name, String image) {
        return resource("apps/v1", "Deployment", name).with("""
                spec:
                  replicas: 1
                  selector: {matchLabels: {app: "%1$s"}}
                  template:
                    metadata: {labels: {app: "%1$s"}}
                    spec: {containers: [{name: main, image: "%2$s"}]}
                """.formatted(name, image));
    }

    public static Doc service(String name) {
        return resource("v1", "Service", name)
                .with("spec: {ports: [{port: 80}]}")
                .set("spec.selector.app", name);
    }

    public static Doc job(String name) {
        return job(name, "task:1");
    }

    public static Doc job(String name, String image) {
        return resource("batch/v1", "Job", name)
                .with("spec: {backoffLimit: 0, template: {spec: {restartPolicy: Never, containers: [{name: main}]}}}")
                .set("spec.template.spec.containers.0.image", image);
    }

    public static Doc webService(String name, String image) {
        return resource("apps.labhub.io/v1", "WebService", name).set("spec.image", image);
    }

    /** A namespaced kind at version v1, which takes any fields. */
    public static Doc crd(String group, String kind) {
        String plural = kind.toLowerCase(Locale.ROOT) + "s";
        return resource("apiextensions.k8s.io/v1", "CustomResourceDefinition", plural + "." + group)
                .with("""
                spec:
                  group: %s
                  scope: Namespaced
                  names: {kind: %s, plural: %s}
                  versions:
                  - name: v1
                    served: true
                    storage: true
                    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
                """.formatted(group, kind, plural));
    }

    /** Follows main in the default project, and syncs, prunes and heals by itself. */
    public static Doc application(String name, String repoUrl, String path, String destinationNamespace) {
        return resource(Names.API_VERSION, "Application", name)
                .with("spec: {project: default, syncPolicy: {automated: {prune: true, selfHeal: true}}}")
                .set("spec.source", Map.of("repoURL", repoUrl, "path", path, "targetRevision", "main"))
                .set("spec.destination", Map.of("server", Names.IN_CLUSTER_SERVER, "namespace", destinationNamespace));
    }

    /** Allows every repository and destination, and no cluster-scoped kind. */
    public static Doc project(String name) {
        return resource(Names.API_VERSION, "AppProject", name)
                .with("spec: {sourceRepos: ['*'], destinations: [{server: '*', namespace: '*'}]}");
    }
}
