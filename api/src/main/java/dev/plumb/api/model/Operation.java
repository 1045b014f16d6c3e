package dev.plumb.api.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A request to sync. Its options and retry policy are its own; it inherits none from the spec. */
public record Operation(@Nullable Sync sync, Initiator initiatedBy, List<Info> info, Retry retry) {

    public record Initiator(String username, boolean automated) {}

    public record Sync(
            String revision,
            List<String> revisions,
            @Nullable Source source,
            List<Source> sources,
            boolean prune,
            boolean dryRun,
            List<ResourceKey> resources,
            List<String> manifests,
            List<String> syncOptions,
            Strategy syncStrategy,
            long autoHealAttemptsCount) {}

    /** With {@code apply} set, hooks are skipped. */
    public record Strategy(@Nullable Force apply, @Nullable Force hook) {}

    public record Force(boolean force) {}
}
