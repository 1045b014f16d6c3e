package dev.plumb.controller.app;

import dev.plumb.api.config.Installation;
import dev.plumb.api.model.Destination;
import dev.plumb.api.problem.Problem;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.source.Freshness;
import dev.plumb.api.source.Rendered;
import dev.plumb.controller.compare.AppContext;
import dev.plumb.controller.desired.Desired;
import dev.plumb.controller.desired.Target;
import dev.plumb.controller.live.ClusterLink;
import dev.plumb.controller.plan.Pin;
import dev.plumb.controller.queue.WorkQueue;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One render that an Application keeps asking for. It never waits: a pass gets what there is, and is woken when there
 * is more. Used by one pass at a time.
 */
final class RenderSlot {
    /**
     * What a render depends on, but for how fresh it must be.
     *
     * @param signers the keys that the project demands: a revision checked against others must not stand in meanwhile
     */
    record Inputs(Pin pin, String project, Destination destination, List<String> signers) {}

    /** Exactly one of the first two is set. */
    record Result(@Nullable Rendered rendered, @Nullable Problem problem, Freshness freshness) {
        boolean isAsFreshAs(Instant time) {
            return !freshness.listedSince().isBefore(time);
        }
    }

    private record Asked(Freshness freshness, Installation installation) {}

    /** What a {@link Desired} was worked out from. Contents are the same instances for as long as they are cached. */
    private record Basis(
            List<Rendered.Content> contents,
            List<String> unverified,
            Target.Stamp stamp,
            Map<String, String> settings,
            ClusterLink link) {}

    private @Nullable Inputs inputs;
    private @Nullable Asked asked;
    private @Nullable CompletableFuture<Result> running;
    private @Nullable Result result;
    private @Nullable Basis basis;
    private Desired desired = Desired.NOTHING;
    private Instant changedAt = Instant.EPOCH;
    private int failures;

    /** The latest result for these inputs, which may be less fresh than asked for while another is on its way. */
    Optional<Result> poll(
            Inputs wanted,
            Freshness freshness,
            Installation installation,
            Supplier<CompletableFuture<Rendered>> render,
            Runnable wake) {
        if (!wanted.equals(inputs)) {
            inputs = wanted;
            asked = null;
            running = null;
            result = null;
        }
        collect();
        Asked asking = new Asked(freshness, installation);
        if (running == null && !asking.equals(asked)) {
            asked = asking;
            CompletableFuture<Result> started = render.get()
                    .handle((rendered, failure) ->
                            new Result(rendered, failure == null ? null : Problem.of(failure), freshness));
            running = started;
            collect();
            if (running != null) {
                var unused = started.thenRun(wake);
            }
        }
        return Optional.ofNullable(result);
    }

    /** Whether an edit of the spec, or new settings after a failure, call for a new listing. */
    boolean isOutdatedBy(Inputs wanted, Installation installation) {
        boolean failed = running == null && result != null && result.problem() != null;
        return inputs != null
                && (!wanted.equals(inputs)
                        || (failed && asked != null && !asked.installation().equals(installation)));
    }

    private void collect() {
        if (running == null || !running.isDone()) {
            return;
        }
        Result next = running.join();
        Rendered before = result == null ? null : result.rendered();
        if (next.rendered() != null
                && (before == null || !before.digest().equals(next.rendered().digest()))) {
            changedAt = Instant.now();
        }
        failures = next.problem() == null ? 0 : failures + 1;
        result = next;
        running = null;
    }

    /** When the present content first arrived. */
    Instant changedAt() {
        return changedAt;
    }

    /** When to ask again after a fault that may pass. */
    Optional<Instant> retryAt() {
        Result last = result;
        if (running != null
                || last == null
                || last.problem() == null
                || last.problem().reason() != Reason.UNAVAILABLE) {
            return Optional.empty();
        }
        return Optional.of(last.freshness().listedSince().plus(WorkQueue.backoff(failures + 3)));
    }

    /** The objects of a render, worked out again only if something that they depend on has changed. */
    Desired desired(AppContext context, Rendered rendered) {
        Basis present = new Basis(
                rendered.parts().stream().map(Rendered.Part::content).toList(),
                rendered.parts().stream().map(Rendered.Part::unverified).toList(),
                context.stamp(),
                context.installation().settings().values(),
                context.link());
        if (!present.equals(basis) || desired.hasUnservedKinds() || !isStillServed(context)) {
            desired = context.desired(rendered);
            basis = present;
        }
        return desired;
    }

    private boolean isStillServed(AppContext context) {
        return desired.targets().stream()
                .map(Target::type)
                .filter(Objects::nonNull)
                .distinct()
                .allMatch(type -> context.kube()
                        .findType(type.groupKind(), type.version())
                        .filter(type::equals)
                        .isPresent());
    }
}
