package dev.plumb.controller.ignore;

import dev.plumb.api.config.Installation;
import dev.plumb.api.config.YamlSettings;
import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.GroupKind;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import tools.jackson.databind.JsonNode;

/** The setting {@code resource.compareoptions}. */
public record CompareOptions(IgnoredStatus ignoredStatus) {
    /** The kinds whose {@code status} is not compared. */
    public enum IgnoredStatus {
        ALL,
        CRD,
        NONE
    }

    // ignoreAggregatedRoles is checked but changes nothing: Canonical always leaves aggregated rules out.
    private record Written(boolean ignoreAggregatedRoles, JsonNode ignoreResourceStatusField) {}

    /** Throws where the setting cannot be read. */
    public static CompareOptions of(Installation installation) {
        return installation.derive(
                CompareOptions.class,
                it -> YamlSettings.read(it.settings(), "resource.compareoptions", CompareOptions::read));
    }

    public boolean ignoresStatus(GroupKind kind) {
        return ignoredStatus == IgnoredStatus.ALL || (ignoredStatus == IgnoredStatus.CRD && kind.equals(GroupKind.CRD));
    }

    private static CompareOptions read(JsonNode value) {
        Written written = Binder.read(value, Written.class);
        // YAML reads a bare "off" as false.
        return new CompareOptions(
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
