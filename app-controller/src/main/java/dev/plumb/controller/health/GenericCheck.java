package dev.plumb.controller.health;

import static dev.plumb.controller.health.Verdicts.NOT_YET_SEEN;
import static dev.plumb.controller.health.Verdicts.degraded;
import static dev.plumb.controller.health.Verdicts.healthy;
import static dev.plumb.controller.health.Verdicts.progressing;
import static dev.plumb.controller.health.Verdicts.suspended;

import dev.plumb.api.json.Json;
import dev.plumb.api.model.GroupKind;
import dev.plumb.api.model.Health;
import dev.plumb.controller.health.Observed.StatusCondition;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The health of a custom resource that has no check, from the conventions that most controllers follow. */
final class GenericCheck {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final Set<String> BUILT_IN_GROUPS = Stream.of(
                    "admissionregistration",
                    "apiextensions",
                    "apiregistration",
                    "certificates",
                    "coordination",
                    "discovery",
                    "events",
                    "flowcontrol.apiserver",
                    "internal.apiserver",
                    "networking",
                    "node",
                    "rbac.authorization",
                    "resource",
                    "scheduling",
                    "storage",
                    "storagemigration")
            .map(name -> name + ".k8s.io")
            .collect(Collectors.toUnmodifiableSet());

    private GenericCheck() {}

    static boolean covers(GroupKind kind) {
        return kind.group().contains(".")
                && !BUILT_IN_GROUPS.contains(kind.group())
                && !kind.equals(GroupKind.APPLICATION)
                && !kind.equals(GroupKind.APP_PROJECT);
    }

    /** Empty where the status follows none of the conventions. */
    static Optional<Health> judge(Observed it) {
        StatusCondition ready = it.condition("Ready");
        if (Json.flag(it.spec(), "suspend") && GroupKind.of(it.object()).group().endsWith(".toolkit.fluxcd.io")) {
            return Optional.of(suspended("Reconciliation is suspended"));
        } else if (it.isAheadOf(it.status()) || it.isAheadOf(ready.node())) {
            return Optional.of(NOT_YET_SEEN);
        } else if (it.condition("Stalled").isTrue()) {
            return Optional.of(degraded(it.condition("Stalled").message()));
        } else if (it.condition("Reconciling").isTrue()) {
            return Optional.of(progressing(it.condition("Reconciling").message()));
        } else if (ready.exists()) {
            return Optional.of(ready.isTrue() ? healthy(ready.message()) : progressing(ready.message()));
        }
        return Optional.empty();
    }

    /** When to stop waiting for a new object's first status; empty if it has one, or the wait is over. */
    static Optional<Instant> awaitedUntil(Observed it, Instant now) {
        String created = Json.text(it.object(), "metadata", "creationTimestamp");
        return it.status().isEmpty() && !created.isEmpty()
                ? Optional.of(Instant.parse(created).plus(PATIENCE)).filter(now::isBefore)
                : Optional.empty();
    }
}
