package dev.plumb.controller.live;

import dev.plumb.api.config.Installation;
import dev.plumb.api.config.Settings;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.GroupKind;
import dev.plumb.api.model.Names;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.model.ResourceKey;
import dev.plumb.api.problem.ProblemException;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** How objects are marked as belonging to an Application, which is called an instance here. */
public record Tracking(Method method, String labelKey, String installationId) {
    public enum Method {
        ANNOTATION,
        LABEL,
        BOTH
    }

    private static final String INSTALLATION_ID = "argocd.argoproj.io/installation-id";
    private static final String METHOD_KEY = "application.resourceTrackingMethod";
    private static final int LONGEST_LABEL = 63;

    public static Tracking of(Installation installation) {
        return installation.derive(Tracking.class, all -> {
            Settings settings = all.settings();
            Method method =
                    switch (settings.text(METHOD_KEY)) {
                        case "", "annotation" -> Method.ANNOTATION;
                        case "label" -> Method.LABEL;
                        case "annotation+label" -> Method.BOTH;
                        default ->
                            throw settings.invalid(METHOD_KEY, "is none of annotation, label and annotation+label");
                    };
            String label = settings.text("application.instanceLabelKey");
            return new Tracking(
                    method, label.isEmpty() ? "app.kubernetes.io/instance" : label, settings.text("installationID"));
        });
    }

    /** Marks a desired object. CRDs stay unmarked, so that nothing ever prunes one. */
    public void stamp(ObjectNode object, String instance, String destinationNamespace) {
        ResourceKey key = ResourceKey.of(object);
        if (key.is(GroupKind.CRD)) {
            return;
        }
        if (method != Method.LABEL) {
            String namespace = key.namespace().isEmpty() ? destinationNamespace : key.namespace();
            ObjectNode annotations = Json.objectAt(object, "metadata", "annotations");
            annotations.put(
                    Names.TRACKING_ID,
                    instance + ":" + key.group() + "/" + key.kind() + ":" + namespace + "/" + key.name());
            if (!installationId.isEmpty()) {
                annotations.put(INSTALLATION_ID, installationId);
            }
        }
        if (method != Method.ANNOTATION) {
            Json.objectAt(object, "metadata", "labels")
                    .put(labelKey, method == Method.BOTH ? asLabel(instance) : instance);
        }
    }

    private static String asLabel(String instance) {
        return instance.substring(0, Math.min(instance.length(), LONGEST_LABEL)).replaceAll("[^A-Za-z0-9]+$", "");
    }

    /** The instance that tracks a live object, or "". A copy of a tracked object is tracked by nobody. */
    public String instanceOf(JsonNode object) {
        if (GroupKind.of(object).equals(GroupKind.CRD)) {
            return "";
        }
        JsonNode metadata = object.path("metadata");
        if (method == Method.LABEL) {
            String label = Json.text(metadata, "labels", labelKey);
            return !label.isEmpty() && wasApplied(metadata) && !wasAppliedAsAnotherKind(object) ? label : "";
        }
        String[] id = Json.text(metadata, "annotations", Names.TRACKING_ID).split(":", 3);
        if (id.length < 3
                || !Json.text(metadata, "annotations", INSTALLATION_ID).equals(installationId)) {
            return "";
        }
        ResourceKey key = ResourceKey.of(object);
        boolean sameName = key.namespace().isEmpty()
                ? id[2].substring(id[2].indexOf('/') + 1).equals(key.name())
                : id[2].equals(key.namespace() + "/" + key.name());
        return sameName && id[1].equals(key.group() + "/" + key.kind()) ? id[0] : "";
    }

    // A label does not name its object, and controllers copy labels onto Endpoints and a StatefulSet's volume claims.
    private static boolean wasApplied(JsonNode metadata) {
        return metadata.path("annotations").has(Names.LAST_APPLIED)
                || metadata.path("managedFields").valueStream().anyMatch(entry -> Json.text(entry, "manager")
                        .equals(Names.FIELD_MANAGER));
    }

    // Annotations get copied too, and an alias, such as OpenShift's Project for a Namespace, has all of the metadata.
    private static boolean wasAppliedAsAnotherKind(JsonNode object) {
        String record = Json.text(object, "metadata", "annotations", Names.LAST_APPLIED);
        try {
            String kind = record.isEmpty() ? "" : Json.text(Json.parse(record), "kind");
            return !kind.isEmpty() && !kind.equals(Json.text(object, "kind"));
        } catch (ProblemException garbled) {
            return false;
        }
    }

    /** The marks that do not count as a difference, because the live object still bears the label of the older method. */
    public List<List<String>> marksToOverlook(JsonNode live, String instance) {
        if (method == Method.LABEL
                || !Json.text(live, "metadata", "labels", labelKey).equals(instance)
                || !instanceOf(live).equals(instance)) {
            return List.of();
        }
        return List.of(List.of("metadata", "labels", labelKey));
    }

    /** The Application that an instance name stands for. */
    public static ObjectName application(String instance, String controlNamespace) {
        int split = instance.indexOf('_');
        return split < 0
                ? new ObjectName(controlNamespace, instance)
                : new ObjectName(instance.substring(0, split), instance.substring(split + 1));
    }
}
