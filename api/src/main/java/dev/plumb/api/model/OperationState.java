package dev.plumb.api.model;

import dev.plumb.api.json.Field;
import dev.plumb.api.json.Lenient;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How the running or most recent operation went. */
public record OperationState(
        @Field(required = true) Operation operation,

        @Field(required = true) @Lenient(otherwise = "Error")
        Phase phase,

        String message,
        @Field(required = true) Instant startedAt,
        @Nullable Instant finishedAt,
        long retryCount,
        @Nullable SyncResult syncResult) {

    public record SyncResult(
            @Field(required = true) String revision,
            List<String> revisions,
            @Nullable Source source,
            List<Source> sources,
            @Lenient List<ResourceResult> resources,
            SyncPolicy.@Nullable NamespaceMetadata managedNamespaceMetadata) {

        public List<String> allRevisions() {
            return revisions.isEmpty() ? List.of(revision) : revisions;
        }
    }

    /**
     * What the operation did to one object.
     *
     * @param status Synced, SyncFailed, Pruned or PruneSkipped; empty for a hook
     * @param hookPhase how far the object has come, whether or not it is a hook
     */
    public record ResourceResult(
            @Field(required = true) String group,
            @Field(required = true) String version,
            @Field(required = true) String kind,
            @Field(required = true) String namespace,
            @Field(required = true) String name,
            String status,
            String message,
            String hookType,
            @Lenient(otherwise = "Error") @Nullable Phase hookPhase,
            String syncPhase,
            List<String> images) {
        public static final String PRUNED = "Pruned";

        public ResourceKey key() {
            return new ResourceKey(group, kind, namespace, name);
        }
    }
}
