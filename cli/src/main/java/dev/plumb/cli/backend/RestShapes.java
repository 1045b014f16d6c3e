package dev.plumb.cli.backend;

import dev.plumb.api.cluster.Cluster;
import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.repository.RepoUrls;
import dev.plumb.api.repository.Repository;
import java.util.Set;
import tools.jackson.databind.node.ObjectNode;

/** Repositories and clusters as the REST API writes them. */
final class RestShapes {
    private static final Set<String> FLAGS = Set.of(
            "insecure",
            "insecureIgnoreHostKey",
            "enableLfs",
            "enableOCI",
            "forceHttpBasicAuth",
            "insecureOCIForceHttp");
    private static final Set<String> NUMBERS = Set.of("githubAppID", "githubAppInstallationID");

    private RestShapes() {}

    static ObjectNode of(Repository repository) {
        ObjectNode shape = Json.object().put("repo", repository.url());
        repository.values().forEach((key, value) -> {
            if (FLAGS.contains(key)) {
                shape.put(key, repository.flag(key));
            } else if (NUMBERS.contains(key)) {
                shape.put(key, Long.parseLong(value));
            } else if (!key.equals("url")) {
                shape.put(key, value);
            }
        });
        return shape;
    }

    static ObjectNode withoutCredentials(Repository repository) {
        return Json.object()
                .put("repo", RepoUrls.display(repository.url()))
                .put("type", repository.type())
                .put("name", repository.name())
                .put("project", repository.project())
                .put("username", repository.username())
                .put("insecure", repository.insecure())
                .put("enableOCI", repository.enableOci());
    }

    static ObjectNode of(Cluster cluster) {
        return withoutCredentials(cluster).set("config", Binder.write(cluster.config()));
    }

    static ObjectNode withoutCredentials(Cluster cluster) {
        return Json.object()
                .put("server", cluster.server())
                .put("name", cluster.name())
                .put("project", cluster.project())
                .put("clusterResources", cluster.clusterResources())
                .set("namespaces", Binder.tree(cluster.namespaces()))
                .set("labels", Binder.tree(cluster.labels()))
                .set("annotations", Binder.tree(cluster.annotations()));
    }
}
