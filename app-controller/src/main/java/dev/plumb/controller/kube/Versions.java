package dev.plumb.controller.kube;

import dev.plumb.api.json.Json;
import tools.jackson.databind.JsonNode;

/**
 * Orders the resource versions of one type. API servers give whole numbers that grow; anything else reads as unknown,
 * and then only the order of a watch's events counts.
 */
public final class Versions {
    public static final long UNKNOWN = 0;

    private Versions() {}

    public static long of(JsonNode object) {
        return parse(Json.text(object, "metadata", "resourceVersion"));
    }

    public static long parse(String resourceVersion) {
        try {
            return Long.parseLong(resourceVersion);
        } catch (NumberFormatException e) {
            return UNKNOWN;
        }
    }

    /** Whether news at one version says nothing beyond what is held at another. */
    public static boolean isStale(long news, long held) {
        return news != UNKNOWN && news <= held;
    }
}
