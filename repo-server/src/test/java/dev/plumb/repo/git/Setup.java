package dev.plumb.repo.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plumb.api.config.Installation;
import dev.plumb.api.json.Json;
import dev.plumb.api.repository.Repositories;
import dev.plumb.api.repository.Repository;
import dev.plumb.api.source.Freshness;
import dev.plumb.api.source.RepoQuery;
import dev.plumb.repo.tree.SourceTree;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** Builds the installations and queries that the Git tests ask with. */
public final class Setup {
    private final List<ObjectNode> objects = new ArrayList<>();

    public Setup repository(String url, String... keysAndValues) {
        Repository repository = Repository.anonymous(url);
        for (int i = 0; i < keysAndValues.length; i += 2) {
            repository = repository.with(keysAndValues[i], keysAndValues[i + 1]);
        }
        return with(Repositories.toSecret(repository, Repositories.Kind.REPOSITORY, "argocd"));
    }

    public Setup configMap(String name, String key, String value) {
        ObjectNode object = Json.object().put("kind", "ConfigMap");
        object.putObject("metadata").put("name", name);
        object.putObject("data").put(key, value);
        return with(object);
    }

    public Setup parameter(String key, String value) {
        return configMap("argocd-cmd-params-cm", key, value);
    }

    public Setup with(ObjectNode object) {
        objects.add(object);
        return this;
    }

    public Installation installation() {
        return Installation.of("argocd", objects);
    }

    /** Asks for a new listing, in the default project. */
    public RepoQuery query(String url, String revision) {
        return new RepoQuery(url, revision, "default", installation(), Freshness.since(Instant.now()));
    }

    static String text(SourceTree tree, String path) throws IOException {
        try (InputStream content = tree.open(tree.entry(path).orElseThrow())) {
            return new String(content.readAllBytes(), UTF_8);
        }
    }
}
