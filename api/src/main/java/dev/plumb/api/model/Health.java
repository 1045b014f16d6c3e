package dev.plumb.api.model;

import dev.plumb.api.json.Lenient;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The health of a resource or an Application. The status is null until someone has judged it. */
public record Health(
        @Lenient @Nullable HealthStatus status,
        String message,
        @Nullable Instant lastTransitionTime) {
    public static Health of(HealthStatus status, String message) {
        return new Health(status, message, null);
    }
}
