package dev.plumb.e2e.speed;

import dev.plumb.e2e.Doc;
import dev.plumb.e2e.Docs;
import dev.plumb.e2e.Lab;
import dev.plumb.e2e.Scene;
import dev.plumb.sandbox.git.GitRepo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One repository with a folder for each application: two Deployments, two Services and six ConfigMaps. */
record Monorepo(GitRepo repo, StockGit host, List<String> apps) implements AutoCloseable {
    static final String NAMESPACE = "bench";

    static Monorepo commit(GitRepo repo, int size, boolean kustomized) {
        List<String> apps =
                IntStream.range(0, size).mapToObj("shop%05d"::formatted).toList();
        var files = new HashMap<String, Object>();
        for (String app : apps) {
            Map<String, Doc> own = Scene.files(objects(app).toArray(Doc[]::new));
            own.forEach((file, object) -> files.put(app + "/" + file, object));
            if (kustomized) {
                files.put(
                        app + "/kustomization.yaml",
                        Doc.yaml("labels: [{pairs: {team: shop}}]").set("resources", List.copyOf(own.keySet())));
            }
        }
        repo.commit(files);

        return new Monorepo(repo, new StockGit(repo), apps);
    }

    static List<Doc> objects(String app) {
        var objects = new ArrayList<>(List.of(release(app, "first")));
        List<Map<String, String>> variables = IntStream.range(0, 10)
                .mapToObj(i -> Map.of("name", "OPTION_" + i, "value", app + "-" + i))
                .toList();
        for (String part : List.of("-front", "-back")) {
            objects.add(Docs.service(app + part));
            objects.add(Docs.deployment(app + part)
                    .set("spec.template.spec.containers.0.env", variables)
                    .set(
                            "spec.template.spec.containers.0.resources.requests",
                            Map.of("cpu", "100m", "memory", "128Mi")));
        }
        IntStream.range(0, 5).forEach(i -> objects.add(settings(app + "-settings" + i)));
        return objects;
    }

    /** A ConfigMap with ten keys. */
    static Doc settings(String name) {
        return Docs.resource("v1", "ConfigMap", name)
                .set("data", IntStream.range(0, 10).boxed().collect(Collectors.toMap(i -> "key" + i, i -> "v"
                        .repeat(40))));
    }

    static Doc release(String app, String version) {
        return Docs.configMap(app + "-release", version);
    }

    Doc application(String app) {
        return Docs.application(app, host.url(), app, NAMESPACE).in(Lab.NAMESPACE);
    }

    void commitRelease(String app, String version) {
        repo.commit(app + "/configmap-" + app + "-release.yaml", release(app, version));
    }

    @Override
    public void close() {
        host.close();
    }
}
