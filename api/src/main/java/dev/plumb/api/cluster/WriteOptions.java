package dev.plumb.api.cluster;

/**
 * Who writes, and how.
 *
 * @param subresource "status", "scale", or "" for the object itself
 */
public record WriteOptions(String manager, String subresource, boolean dryRun) {
    public static WriteOptions by(String manager) {
        return new WriteOptions(manager, "", false);
    }

    public WriteOptions on(String part) {
        return new WriteOptions(manager, part, dryRun);
    }

    public WriteOptions asDryRun() {
        return new WriteOptions(manager, subresource, true);
    }
}
