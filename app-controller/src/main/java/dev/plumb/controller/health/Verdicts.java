package dev.plumb.controller.health;

import dev.plumb.api.model.Health;
import dev.plumb.api.model.HealthStatus;

/** Short ways to state a health. */
final class Verdicts {
    static final Health HEALTHY = healthy("");
    static final Health NOT_YET_SEEN = progressing("Waiting for its controller to see the latest change");

    private Verdicts() {}

    static Health healthy(String message) {
        return Health.of(HealthStatus.HEALTHY, message);
    }

    static Health suspended(String message) {
        return Health.of(HealthStatus.SUSPENDED, message);
    }

    static Health progressing(String message) {
        return Health.of(HealthStatus.PROGRESSING, message);
    }

    static Health degraded(String message) {
        return Health.of(HealthStatus.DEGRADED, message);
    }

    static Health unknown(String message) {
        return Health.of(HealthStatus.UNKNOWN, message);
    }

    /** As in "Waiting: 2 of 3 replicas are ready". */
    static Health waiting(long have, long want, String what) {
        return progressing("Waiting: " + have + " of " + want + " " + what);
    }
}
