package dev.plumb.api.model;

import dev.plumb.api.json.Field;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Edits to a kustomization before it is built. */
public record KustomizeOptions(
        String namePrefix,
        String nameSuffix,
        List<String> images,
        List<Replica> replicas,
        Map<String, String> commonLabels,
        boolean forceCommonLabels,
        boolean labelWithoutSelector,
        boolean labelIncludeTemplates,
        Map<String, String> commonAnnotations,
        boolean forceCommonAnnotations,
        boolean commonAnnotationsEnvsubst,
        String namespace,
        List<Patch> patches,
        List<String> components,
        boolean ignoreMissingComponents,
        String version,
        String kubeVersion,
        List<String> apiVersions) {

    /** @param count a whole number, or a string that holds one */
    public record Replica(
            @Field(required = true) String name,
            @Field(required = true) JsonNode count) {}

    public record Patch(String patch, String path, @Nullable Target target, Map<String, Boolean> options) {}

    public record Target(
            String group,
            String version,
            String kind,
            String name,
            String namespace,
            String labelSelector,
            String annotationSelector) {}
}
