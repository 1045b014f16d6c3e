package dev.plumb.controller.webservice;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.json.MergePatch;
import dev.plumb.api.model.ObjectMeta;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.model.WebService;
import java.util.Optional;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The objects that a WebService keeps, and what each must hold. */
enum ChildKind {
    CONFIG_MAP("-desired"),
    DEPLOYMENT(""),
    SERVICE("");

    static final String MANAGED_BY = "app.kubernetes.io/managed-by";
    static final String CONTROLLER = "webservice-controller";

    private final String suffix;

    ChildKind(String suffix) {
        this.suffix = suffix;
    }

    ApiType type() {
        return switch (this) {
            case CONFIG_MAP -> ApiType.CONFIG_MAP;
            case DEPLOYMENT -> ApiType.DEPLOYMENT;
            case SERVICE -> ApiType.SERVICE;
        };
    }

    ObjectName nameFor(ObjectName owner) {
        return new ObjectName(owner.namespace(), owner.name() + suffix);
    }

    /** The WebService that would have a child of this name. */
    Optional<ObjectName> ownerOf(ObjectName child) {
        String name = child.name();
        return name.endsWith(suffix)
                ? Optional.of(new ObjectName(child.namespace(), name.substring(0, name.length() - suffix.length())))
                : Optional.empty();
    }

    /** As in {@code Deployment/checkout}. */
    String label(ObjectName owner) {
        return type().kind() + "/" + nameFor(owner).name();
    }

    /** The whole object, for creating it. */
    ObjectNode object(WebService owner) {
        ObjectMeta meta = owner.metadata();
        ObjectNode object = MergePatch.apply(type().newObject(nameFor(meta.objectName())), content(owner));
        var reference = new ObjectMeta.OwnerReference(
                ApiType.WEB_SERVICE.apiVersion(), ApiType.WEB_SERVICE.kind(), meta.name(), meta.uid(), true, true);
        Json.objectAt(object, "metadata").putArray("ownerReferences").add(Binder.write(reference));
        return object;
    }

    /** The merge patch that repairs a live child, if it needs one. Defaults and other people's fields are no damage. */
    Optional<ObjectNode> repair(WebService owner, JsonNode live) {
        ObjectNode patch = content(owner);
        if (this == CONFIG_MAP) {
            removeOthers(patch, live, "data");
        } else if (this == SERVICE) {
            removeOthers(patch, live, "spec", "selector");
        }
        return holds(live, patch) ? Optional.empty() : Optional.of(patch);
    }

    private ObjectNode content(WebService owner) {
        WebService.Spec spec = owner.spec();
        ObjectNode object = Json.object();
        object.putObject("metadata").set("labels", labels(owner));
        switch (this) {
            case CONFIG_MAP ->
                object.putObject("data")
                        .put("image", spec.image())
                        .put("replicas", Integer.toString(spec.effectiveReplicas()))
                        .put("tier", spec.effectiveTier());
            case DEPLOYMENT -> object.set("spec", deploymentSpec(owner));
            case SERVICE ->
                object.putObject("spec")
                        .put("type", "ClusterIP")
                        .set("selector", labels(owner))
                        .putArray("ports")
                        .addObject()
                        .put("name", "http")
                        .put("protocol", "TCP")
                        .put("port", spec.effectivePort())
                        .put("targetPort", spec.effectivePort());
        }
        return object;
    }

    private static ObjectNode deploymentSpec(WebService owner) {
        ObjectNode spec = Json.object().put("replicas", owner.spec().effectiveReplicas());
        spec.putObject("selector").set("matchLabels", labels(owner));
        Json.objectAt(spec, "template", "metadata").set("labels", labels(owner));
        Json.objectAt(spec, "template", "spec")
                .putArray("containers")
                .addObject()
                .put("name", "web")
                .put("image", owner.spec().image())
                .putArray("ports")
                .addObject()
                .put("name", "http")
                .put("containerPort", owner.spec().effectivePort());
        return spec;
    }

    private static ObjectNode labels(WebService owner) {
        return Json.object()
                .put("app.kubernetes.io/name", owner.metadata().name())
                .put(MANAGED_BY, CONTROLLER);
    }

    private static void removeOthers(ObjectNode patch, JsonNode live, String... path) {
        ObjectNode wanted = Json.objectAt(patch, path);
        Json.at(live, path).propertyNames().stream()
                .filter(key -> !wanted.has(key))
                .forEach(wanted::putNull);
    }

    private static boolean holds(JsonNode live, JsonNode wanted) {
        if (wanted.isObject()) {
            return wanted.properties().stream().allMatch(field -> holds(live.path(field.getKey()), field.getValue()));
        }
        if (wanted.isArray()) {
            return live.size() == wanted.size()
                    && IntStream.range(0, wanted.size()).allMatch(i -> holds(live.path(i), wanted.path(i)));
        }
        return wanted.isNull() ? live.isMissingNode() : Json.same(live, wanted);
    }
}
