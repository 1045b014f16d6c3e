package dev.plumb.api.project;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.cluster.Cluster;
import dev.plumb.api.config.Installation;
import dev.plumb.api.model.Application;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.yaml.Yaml;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Projects and Applications from one line of YAML. */
final class Projects {
    static final Cluster EDGE =
            new Cluster("edge", "https://edge", "edge", List.of(), false, "", Map.of(), Map.of(), "");

    private Projects() {}

    static JsonNode project(String name, String spec) {
        return Yaml.read(
                "{kind: AppProject, metadata: {name: " + name + ", labels: {tier: " + name + "}}, spec: {" + spec
                        + "}}",
                "project");
    }

    static ProjectRules rules(String spec, JsonNode... others) {
        return ProjectRules.of(
                Installation.of(
                        "argocd",
                        Stream.concat(Stream.of(project("team", spec)), Stream.of(others))
                                .toList()),
                "team");
    }

    static JsonNode configMap(String name, String key, String value) {
        ObjectNode map = ApiType.CONFIG_MAP.newObject(new ObjectName("argocd", name));
        map.putObject("data").put(key, value);
        return map;
    }

    static Application application(String namespace) {
        return Application.of(Yaml.read(
                "{metadata: {name: web, namespace: apps}, spec: {destination: {name: edge, namespace: '" + namespace
                        + "'}}}",
                "app"));
    }
}
