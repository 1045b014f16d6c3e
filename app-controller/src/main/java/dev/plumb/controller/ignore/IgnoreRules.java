package dev.plumb.controller.ignore;

import dev.plumb.api.config.Installation;
import dev.plumb.api.json.Binder;
import dev.plumb.api.model.IgnoreDifference;
import dev.plumb.api.model.ResourceKey;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.text.Glob;
import dev.plumb.api.yaml.Yaml;
import dev.plumb.controller.customization.Customizations;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The fields that do not count as drift: an Application's {@code ignoreDifferences} and the system-wide ones. */
public final class IgnoreRules {
    private record SystemWide(List<IgnoreDifference> rules) {}

    private final List<IgnoreDifference> rules;

    private IgnoreRules(List<IgnoreDifference> rules) {
        this.rules = rules;
    }

    /** Throws where the system-wide rules cannot be read. */
    public static IgnoreRules of(Installation installation, List<IgnoreDifference> ofApplication) {
        List<IgnoreDifference> system =
                installation.derive(SystemWide.class, IgnoreRules::systemWide).rules();
        return new IgnoreRules(
                Stream.concat(ofApplication.stream(), system.stream()).toList());
    }

    public boolean appliesTo(ResourceKey key) {
        return rules.stream().anyMatch(rule -> selects(rule, key));
    }

    /**
     * The ignored paths that exist in one version of an object; see {@link FieldSelection}. Throws where a rule that
     * applies to it is malformed, since going on would overwrite a field that someone asked to have left alone.
     */
    public List<List<String>> paths(ResourceKey key, JsonNode object, JsonNode managedFieldsOfLive) {
        Set<List<String>> paths = new LinkedHashSet<>();
        Set<String> managers = new HashSet<>();
        for (IgnoreDifference rule : rules) {
            if (selects(rule, key)) {
                managers.addAll(rule.managedFieldsManagers());
                try {
                    paths.addAll(FieldSelection.select(object, rule.jsonPointers(), rule.jqPathExpressions()));
                } catch (ProblemException e) {
                    throw new ProblemException(e.problem().about("ignoreDifferences for " + key), e);
                }
            }
        }
        if (!managers.isEmpty()) {
            paths.addAll(OwnedFields.select(object, managedFieldsOfLive, managers));
        }
        return List.copyOf(paths);
    }

    /** Equal for rules that select the same fields, so that a verdict can be cached under them. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof IgnoreRules that && rules.equals(that.rules);
    }

    @Override
    public int hashCode() {
        return rules.hashCode();
    }

    private static boolean selects(IgnoreDifference rule, ResourceKey key) {
        return Glob.TEXT.matches(rule.kind(), key.kind())
                && Glob.TEXT.matches(rule.group(), key.group())
                && (rule.name().isEmpty() || rule.name().equals(key.name()))
                && (rule.namespace().isEmpty() || rule.namespace().equals(key.namespace()));
    }

    private static SystemWide systemWide(Installation installation) {
        List<IgnoreDifference> rules = new ArrayList<>();
        Customizations.of(installation).byKind().forEach((kind, entry) -> {
            if (entry.ignoreDifferences().isBlank()) {
                return;
            }
            try {
                IgnoreDifference read =
                        Binder.read(Yaml.read(entry.ignoreDifferences(), "its value"), IgnoreDifference.class);
                int slash = kind.indexOf('/');
                rules.add(new IgnoreDifference(
                        kind.substring(0, Math.max(0, slash)),
                        kind.substring(slash + 1),
                        "",
                        "",
                        read.jsonPointers(),
                        read.jqPathExpressions(),
                        read.managedFieldsManagers()));
            } catch (ProblemException e) {
                throw installation
                        .settings()
                        .invalid(
                                "resource.customizations.ignoreDifferences",
                                "for " + kind + " cannot be read: "
                                        + e.problem().message());
            }
        });
        return new SystemWide(List.copyOf(rules));
    }
}
