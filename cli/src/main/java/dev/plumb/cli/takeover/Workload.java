package dev.plumb.cli.takeover;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.config.ArgoCdComponent;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.ObjectMeta;
import dev.plumb.api.model.ResourceKey;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A Deployment or StatefulSet of the control namespace, as it was read. */
record Workload(ApiType type, ObjectNode object) {
    /** On the Deployments that the switch makes, and on their Pods: which of Argo CD's components each replaces. */
    static final String REPLACES = "plumb.dev/replaces";

    ObjectMeta metadata() {
        return ObjectMeta.of(object);
    }

    boolean is(ArgoCdComponent component) {
        return ArgoCdComponent.of(object).equals(Optional.of(component));
    }

    boolean replaces(ArgoCdComponent component) {
        return component.toString().equals(metadata().labels().get(REPLACES));
    }

    boolean isReplacement() {
        return metadata().labels().containsKey(REPLACES);
    }

    long replicas() {
        return ArgoCdComponent.replicas(object);
    }

    long readyReplicas() {
        return Json.number(object, "status", "readyReplicas");
    }

    /** Whether the switch has marked it as stopped. Somebody may have scaled it up since. */
    boolean isMarked() {
        return metadata().annotations().containsKey(ArgoCdComponent.STOPPED_REPLICAS);
    }

    /** How many replicas it has when it is not stopped by the switch. */
    long usualReplicas() {
        if (replicas() > 0 || !isMarked()) {
            return replicas();
        }
        String recorded = metadata().annotation(ArgoCdComponent.STOPPED_REPLICAS);
        if (!recorded.matches("[0-9]{1,9}")) {
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    this + ": the annotation " + ArgoCdComponent.STOPPED_REPLICAS + " is not a count",
                    "Set it to the number of replicas that it should have.");
        }
        return Long.parseLong(recorded);
    }

    /**
     * Whether a Pod of its present template is ready, and no older one is left. The other replicas may find room only once
     * the workload that it replaces has stopped.
     */
    boolean isServing() {
        JsonNode status = object.path("status");
        return Json.number(status, "observedGeneration") >= metadata().generation()
                && readyReplicas() >= Math.min(1, replicas())
                && Json.number(status, "updatedReplicas") == Json.number(status, "replicas");
    }

    /** Whether its controller has scaled it to nothing. Its last Pods may still be ending. */
    boolean isScaledDown() {
        return replicas() == 0
                && Json.number(object, "status", "observedGeneration")
                        >= metadata().generation()
                && Json.number(object, "status", "replicas") == 0;
    }

    /** In a replacement, that is Plumb's. */
    String firstImage() {
        return Json.text(object.at("/spec/template/spec/containers/0/image"));
    }

    String serviceAccount() {
        String name = Json.text(object, "spec", "template", "spec", "serviceAccountName");
        return name.isEmpty() ? "default" : name;
    }

    @Override
    public String toString() {
        return ResourceKey.of(object).toString();
    }
}
