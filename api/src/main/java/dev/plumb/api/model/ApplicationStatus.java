package dev.plumb.api.model;

import dev.plumb.api.json.Field;
import dev.plumb.api.json.Lenient;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The part of an Application that the controller writes. */
public record ApplicationStatus(
        Sync sync,
        Health health,
        @Lenient List<Resource> resources,
        List<Condition> conditions,
        @Nullable OperationState operationState,
        @Lenient List<Deployed> history,
        @Nullable Instant reconciledAt,
        @Nullable Instant observedAt,
        String sourceType,
        List<String> sourceTypes,
        Summary summary,
        String resourceHealthSource,
        String controllerNamespace,
        @Nullable ObjectNode sourceHydrator) {

    /** The status is null until the first comparison. */
    public record Sync(
            @Lenient @Nullable SyncStatus status,
            String revision,
            List<String> revisions,
            @Nullable ComparedTo comparedTo) {
        public List<String> allRevisions() {
            return revisions.isEmpty() ? List.of(revision) : revisions;
        }
    }

    public record ComparedTo(
            @Nullable Source source,
            List<Source> sources,
            @Field(required = true) Destination destination,
            List<IgnoreDifference> ignoreDifferences) {}

    /** One object of the Application. Hooks have no sync status, and many kinds have no health. */
    public record Resource(
            String group,
            String version,
            String kind,
            String namespace,
            String name,
            @Lenient @Nullable SyncStatus status,
            @Nullable Health health,
            boolean hook,
            long syncWave,
            boolean requiresPruning,
            boolean requiresDeletionConfirmation) {

        public ResourceKey key() {
            return new ResourceKey(group, kind, namespace, name);
        }
    }

    /** One entry of the history: a whole sync that succeeded. */
    public record Deployed(
            @Field(required = true) long id,
            String revision,
            List<String> revisions,
            @Nullable Source source,
            List<Source> sources,
            @Nullable Instant deployStartedAt,
            @Field(required = true) Instant deployedAt,
            Operation.Initiator initiatedBy) {

        public List<String> allRevisions() {
            return revisions.isEmpty() ? List.of(revision) : revisions;
        }
    }

    public record Summary(List<String> images, List<String> externalURLs) {}
}
