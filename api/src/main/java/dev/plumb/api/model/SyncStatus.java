package dev.plumb.api.model;

/** Whether what is live equals what Git says. */
public enum SyncStatus {
    SYNCED("Synced"),
    OUT_OF_SYNC("OutOfSync"),
    UNKNOWN("Unknown");

    private final String text;

    SyncStatus(String text) {
        this.text = text;
    }

    @Override
    public String toString() {
        return text;
    }
}
