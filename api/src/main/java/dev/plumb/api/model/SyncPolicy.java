package dev.plumb.api.model;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** When and how an Application syncs. */
public record SyncPolicy(
        @Nullable Automated automated,
        List<String> syncOptions,
        @Nullable Retry retry,
        @Nullable NamespaceMetadata managedNamespaceMetadata) {

    public record Automated(@Nullable Boolean enabled, boolean prune, boolean selfHeal, boolean allowEmpty) {}

    public record NamespaceMetadata(Map<String, String> labels, Map<String, String> annotations) {}

    /** The automated policy, unless it is absent or switched off. */
    public Optional<Automated> automation() {
        return Optional.ofNullable(automated).filter(policy -> !Boolean.FALSE.equals(policy.enabled()));
    }
}
