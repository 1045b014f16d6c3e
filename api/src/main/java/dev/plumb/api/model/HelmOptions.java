package dev.plumb.api.model;

import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** How to template a chart. */
public record HelmOptions(
        String releaseName,
        String namespace,
        List<String> valueFiles,
        boolean ignoreMissingValueFiles,
        String values,
        @Nullable ObjectNode valuesObject,
        List<Parameter> parameters,
        List<FileParameter> fileParameters,
        String kubeVersion,
        List<String> apiVersions,
        boolean skipCrds,
        boolean skipTests,
        boolean skipSchemaValidation,
        boolean passCredentials,
        String version) {

    public record Parameter(String name, String value, boolean forceString) {}

    public record FileParameter(String name, String path) {}
}
