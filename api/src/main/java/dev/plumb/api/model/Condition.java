package dev.plumb.api.model;

import dev.plumb.api.json.Field;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Something about an Application that a person should know. Its type ends in Error or Warning. */
public record Condition(
        @Field(required = true) String type,
        @Field(required = true) String message,
        @Nullable Instant lastTransitionTime) {
    public static final String INVALID_SPEC = "InvalidSpecError";
    public static final String COMPARISON_ERROR = "ComparisonError";
    public static final String SYNC_ERROR = "SyncError";
    public static final String DELETION_ERROR = "DeletionError";
    public static final String UNKNOWN_ERROR = "UnknownError";

    public static Condition of(String type, String message) {
        return new Condition(type, message, null);
    }

    public boolean isError() {
        return type.endsWith("Error");
    }
}
