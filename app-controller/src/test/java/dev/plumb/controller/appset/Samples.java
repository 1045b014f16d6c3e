package dev.plumb.controller.appset;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.config.Installation;
import dev.plumb.api.json.Json;
import dev.plumb.api.json.MergePatch;
import dev.plumb.api.model.ApplicationSet;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.source.Freshness;
import dev.plumb.api.yaml.Yaml;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Sets and installations written as YAML, and their expansion. No generator here reads Git. */
final class Samples {
    static final String TEMPLATE = """
            metadata: {name: app}
            spec:
              project: default
              source: {repoURL: "https://git.example.com/shop.git", path: base}
              destination: {name: in-cluster, namespace: shop}
            """;

    private Samples() {}

    static JsonNode yaml(String text) {
        return Yaml.read(text, "a sample");
    }

    /** The spec is merged over one that has {@link #TEMPLATE}. */
    static ApplicationSet set(String spec) {
        ObjectNode set = ApiType.APPLICATION_SET.newObject(new ObjectName("argocd", "shop"));
        Json.objectAt(set, "metadata").put("uid", "set-uid");
        return ApplicationSet.of(
                set.set("spec", MergePatch.apply(Json.object().set("template", yaml(TEMPLATE)), yaml(spec))));
    }

    /** Secrets are written with plain values under {@code data}. */
    static Installation installation(String... objects) {
        return Installation.of(
                "argocd",
                Stream.of(objects)
                        .map(Samples::yaml)
                        .map(object -> {
                            if (Json.text(object, "kind").equals("Secret")) {
                                object.path("data")
                                        .properties()
                                        .forEach(entry -> entry.setValue(StringNode.valueOf(Base64.getEncoder()
                                                .encodeToString(Json.text(entry.getValue())
                                                        .getBytes(UTF_8)))));
                            }
                            return object;
                        })
                        .toList());
    }

    static List<ObjectNode> expand(String spec, String... objects) {
        return new Expander(null).expand(set(spec), installation(objects), Freshness.ANY);
    }

    /** What a text renders to for each parameter set of one generator, in the order of the Applications' names. */
    static List<String> render(String generator, String name, String text, String... objects) {
        ObjectNode spec =
                Json.object().put("goTemplate", (name + text).matches("(?s).*\\{\\{[^}]* \\..*|.*\\{\\{\\..*"));
        spec.putArray("generators").add(yaml(generator));
        Json.objectAt(spec, "template", "metadata")
                .put("name", name)
                .putObject("annotations")
                .put("out", text);
        return expand(spec.toString(), objects).stream()
                .map(app -> Json.text(app, "metadata", "annotations", "out"))
                .toList();
    }
}
