package dev.plumb.e2e.appset;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.plumb.api.model.ApplicationSet;
import dev.plumb.api.model.ApplicationSetStatus;
import dev.plumb.api.model.HealthStatus;
import dev.plumb.api.model.ObjectMeta;
import dev.plumb.api.model.ObjectName;
import dev.plumb.e2e.AppProbe;
import dev.plumb.e2e.Doc;
import dev.plumb.e2e.Docs;
import dev.plumb.e2e.Probe;
import dev.plumb.e2e.Scene;
import dev.plumb.e2e.Wait;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** One ApplicationSet, named as its scene, that makes an Application for each directory that {@code env} names. */
record SetFixture(Scene scene) {
    static Map<String, Object> listOf(Collection<String> envs) {
        return Map.of(
                "list",
                Map.of("elements", envs.stream().map(env -> Map.of("env", env)).toList()));
    }

    Doc manifest(String... envs) {
        return Docs.resource("argoproj.io/v1alpha1", "ApplicationSet", scene.name())
                .set("spec.generators", List.of(listOf(List.of(envs))))
                .set(
                        "spec.template.metadata",
                        Map.of("name", scene.name() + "-{{env}}", "labels", Map.of("env", "{{env}}")))
                .set("spec.template.spec", scene.application("{{env}}").get().path("spec"));
    }

    /** With one step for each environment, in order. */
    Doc rolling(String... envs) {
        return manifest(envs)
                .set("spec.strategy.type", "RollingSync")
                .set(
                        "spec.strategy.rollingSync.steps",
                        Stream.of(envs)
                                .map(env -> Map.of(
                                        "matchExpressions",
                                        List.of(Map.of("key", "env", "operator", "In", "values", List.of(env)))))
                                .toList());
    }

    void commitConfigMaps(String... envs) {
        scene.repo().commit(Stream.of(envs).collect(Collectors.toMap(env -> env + "/a.yaml", Docs::configMap)));
    }

    Probe set() {
        return scene.control("ApplicationSet", scene.name());
    }

    AppProbe app(String env) {
        return scene.app(scene.name() + "-" + env);
    }

    List<String> generated() {
        String prefix = scene.name() + "-";
        return scene.cluster().list("Application", scene.controlNamespace()).stream()
                .map(app -> ObjectName.of(app).name())
                .filter(name -> name.startsWith(prefix))
                .map(name -> name.substring(prefix.length()))
                .toList();
    }

    void expectGenerated(String... envs) {
        Wait.until("exactly " + List.of(envs), this::generated, names -> Set.copyOf(names)
                .equals(Set.of(envs)));
    }

    /** Asks for a pass, and waits until it is over. */
    void refresh() {
        set().edit(Map.of("metadata", Map.of("annotations", Map.of(ApplicationSet.REFRESH, "true"))));
        set().await(
                        "the refresh to be served",
                        set -> !ObjectMeta.of(set).annotations().containsKey(ApplicationSet.REFRESH));
    }

    /** Waits for a condition to hold with a message that has some text, and returns its reason. */
    @CanIgnoreReturnValue
    String condition(String type, String text) {
        JsonNode set = set().await(type + " saying " + text, stored -> ApplicationSet.of(stored)
                .status()
                .condition(type)
                .filter(found -> found.holds() && found.message().contains(text))
                .isPresent());
        return ApplicationSet.of(set).status().condition(type).orElseThrow().reason();
    }

    void rolledOut(String commit) {
        set().await("the rollout of " + commit, stored -> {
            ApplicationSetStatus status = ApplicationSet.of(stored).status();
            return status.health().status() == HealthStatus.HEALTHY
                    && status.applicationStatus().stream()
                            .allMatch(member -> member.targetRevisions().equals(List.of(commit)));
        });
    }
}
