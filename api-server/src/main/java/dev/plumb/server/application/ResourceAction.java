package dev.plumb.server.application;

import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.GroupKind;
import dev.plumb.api.model.Info;
import dev.plumb.server.call.Call;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What can be done to a workload without editing its manifest. */
enum ResourceAction {
    RESTART("apps/Deployment", "apps/StatefulSet", "apps/DaemonSet"),
    SCALE("apps/Deployment", "apps/StatefulSet"),
    PAUSE("apps/Deployment"),
    RESUME("apps/Deployment");

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> kinds;

    ResourceAction(String... kinds) {
        this.kinds = List.of(kinds);
    }

    static List<ResourceAction> of(GroupKind kind) {
        return Arrays.stream(values())
                .filter(action -> action.kinds.contains(kind.toString()))
                .toList();
    }

    static ResourceAction named(GroupKind kind, String name) {
        return of(kind).stream()
                .filter(action -> action.toString().equals(name))
                .findFirst()
                .orElseThrow(() -> Call.invalid(
                        kind + " has no action " + name, of(kind).isEmpty() ? "" : "Use one of " + of(kind) + "."));
    }

    ObjectNode describe(JsonNode live) {
        boolean paused = Json.flag(live, "spec", "paused");
        ObjectNode description = Json.object()
                .put("name", toString())
                .put("disabled", (this == PAUSE && paused) || (this == RESUME && !paused));
        if (this == SCALE) {
            description.putArray("params").addObject().put("name", "replicas");
        }
        return description;
    }

    /** A merge patch. */
    ObjectNode patch(List<Info> parameters, Instant now) {
        ObjectNode patch = Json.object();
        ObjectNode spec = patch.putObject("spec");
        switch (this) {
            case RESTART ->
                Json.objectAt(spec, "template", "metadata", "annotations")
                        .set("kubectl.kubernetes.io/restartedAt", Binder.tree(now));
            case SCALE -> spec.put("replicas", replicas(parameters));
            case PAUSE -> spec.put("paused", true);
            case RESUME -> spec.putNull("paused");
        }
        return patch;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }

    private static int replicas(List<Info> parameters) {
        return parameters.stream()
                .filter(parameter ->
                        parameter.name().equals("replicas") && parameter.value().matches("\\d{1,9}"))
                .map(parameter -> Integer.parseInt(parameter.value()))
                .findFirst()
                .orElseThrow(() -> Call.invalid("scale needs the parameter replicas", "Give it as a whole number."));
    }
}
