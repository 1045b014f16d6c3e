package dev.plumb.api.model;

import static java.util.Objects.requireNonNullElse;

import dev.plumb.api.json.Field;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One image, run as a Deployment behind a Service. */
public record WebService(
        ObjectMeta metadata, @Field(required = true) Spec spec, Status status) {
    public static final int DEFAULT_REPLICAS = 1;
    public static final String DEFAULT_TIER = "dev";
    public static final int DEFAULT_PORT = 80;

    public record Spec(
            @Field(required = true) String image,
            @Nullable Integer replicas,
            String tier,
            @Nullable Integer port) {
        public int effectiveReplicas() {
            return requireNonNullElse(replicas, DEFAULT_REPLICAS);
        }

        public String effectiveTier() {
            return tier.isEmpty() ? DEFAULT_TIER : tier;
        }

        public int effectivePort() {
            return requireNonNullElse(port, DEFAULT_PORT);
        }
    }

    /** The replicas are those that are available. */
    public record Status(@Nullable Integer replicas, long observedGeneration, List<StatusCondition> conditions) {}

    public record StatusCondition(
            @Field(required = true) String type,
            @Field(required = true) String status,
            String reason,
            String message,
            long observedGeneration,
            @Nullable Instant lastTransitionTime) {}
}
