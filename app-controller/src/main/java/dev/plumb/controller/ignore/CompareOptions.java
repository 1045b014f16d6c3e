package dev.plumb.controller.ignore;

import dev.plumb.api.config.Installation;
import dev.plumb.api.config.YamlSettings;
import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.GroupKind;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.util.Arrays;
import tools.jackson.databind.JsonNode;

/** {@code resource.compareoptions}, and the annotation that sets options on one object. */
public record CompareOptions(boolean ignoreAggregatedRoles, IgnoredStatus ignoredStatus) {
    private static final String ANNOTATION = "argocd.argoproj.io/compare-options";

    /** The kinds whose {@code status} is not compared. */
    public enum IgnoredStatus {
        ALL,
        CRD,
        NONE
    }

    private record Written(boolean ignoreAggregatedRoles, JsonNode ignoreResourceStatusField) {}

    /** Throws where the setting cannot be read. */
    public static CompareOptions of(Installation installation) {
        return installation.derive(
                CompareOptions.class,
                it -> YamlSettings.read(it.settings(), "resource.compareoptions", CompareOptions::read));
    }

    /** Whether an object's annotation lists an option, such as {@code IgnoreExtraneous}. */
    public static boolean isSetOn(JsonNode object, String option) {
        return Arrays.stream(
                        Json.text(object, "metadata", "annotations", ANNOTATION).split(","))
                .anyMatch(listed -> listed.strip().equals(option));
    }

    public boolean ignoresStatus(GroupKind kind) {
        return ignoredStatus == IgnoredStatus.ALL || (ignoredStatus == IgnoredStatus.CRD && kind.equals(GroupKind.CRD));
    }

    /** Whether the {@code rules} of this object are left out, because aggregation fills them in. */
    public boolean ignoresRules(JsonNode object) {
        return ignoreAggregatedRoles
                && GroupKind.of(object).equals(new GroupKind("rbac.authorization.k8s.io", "ClusterRole"))
                && object.hasNonNull("aggregationRule");
    }

    private static CompareOptions read(JsonNode value) {
        Written written = Binder.read(value, Written.class);
        // YAML reads a bare "off" as false.
        return new CompareOptions(
                written.ignoreAggregatedRoles(),
                switch (Json.text(written.ignoreResourceStatusField())) {
                    case "", "all" -> IgnoredStatus.ALL;
                    case "crd" -> IgnoredStatus.CRD;
                    case "none", "off", "false" -> IgnoredStatus.NONE;
                    default ->
                        throw new ProblemException(
                                Reason.INVALID_INPUT, "ignoreResourceStatusField must be all, crd or none", "");
                });
    }
}
