package dev.plumb.controller.desired;

import java.util.Arrays;
import java.util.Optional;

/** When a hook runs. The first three are also the phases of a sync, in order. */
public enum Stage {
    PRE_SYNC("PreSync"),
    SYNC("Sync"),
    POST_SYNC("PostSync"),
    SYNC_FAIL("SyncFail"),
    PRE_DELETE("PreDelete"),
    POST_DELETE("PostDelete");

    private final String text;

    Stage(String text) {
        this.text = text;
    }

    static Optional<Stage> named(String text) {
        return Arrays.stream(values()).filter(stage -> stage.text.equals(text)).findFirst();
    }

    public boolean isDeletion() {
        return this == PRE_DELETE || this == POST_DELETE;
    }

    @Override
    public String toString() {
        return text;
    }
}
