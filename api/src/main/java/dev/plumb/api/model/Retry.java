package dev.plumb.api.model;

import org.jspecify.annotations.Nullable;

/** How often a failed operation is tried again. A negative limit means for ever. */
public record Retry(long limit, Backoff backoff, boolean refresh) {
    public record Backoff(String duration, @Nullable Long factor, String maxDuration) {}
}
