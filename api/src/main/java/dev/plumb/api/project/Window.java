package dev.plumb.api.project;

import dev.plumb.api.config.Durations;
import dev.plumb.api.model.AppProject;
import dev.plumb.api.model.Application;
import dev.plumb.api.model.Destination;
import dev.plumb.api.problem.Problem;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.text.Glob;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One sync window, parsed. A malformed one keeps its fault, and is never active. */
final class Window {
    private final AppProject.SyncWindow spec;
    private final ZoneId zone;
    private final Duration duration;
    private final @Nullable Cron cron;
    private final @Nullable Problem fault;

    Window(AppProject.SyncWindow spec) {
        this.spec = spec;
        zone = zone(spec.timeZone()).orElse(ZoneOffset.UTC);
        Optional<Duration> length = Durations.parse(spec.duration());
        duration = length.orElse(Duration.ZERO);
        Cron parsed = null;
        Problem problem = null;
        try {
            if (length.isEmpty()) {
                throw new ProblemException(
                        Reason.INVALID_INPUT,
                        "the duration \"" + spec.duration() + "\" is malformed",
                        "Write it like 90m or 1h30m; the largest unit is h.");
            }
            parsed = new Cron(spec.schedule());
        } catch (ProblemException e) {
            problem = e.problem().about("sync window \"" + spec.schedule() + "\"");
        }
        cron = parsed;
        fault = problem;
    }

    /** The zone of an IANA name, or UTC for an empty one. */
    static Optional<ZoneId> zone(String name) {
        try {
            // Java would also read offsets such as GMT+8, which are not names.
            return name.isEmpty()
                    ? Optional.of(ZoneOffset.UTC)
                    : Optional.of(ZoneId.of(name))
                            .filter(zone -> ZoneId.getAvailableZoneIds().contains(name));
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }

    AppProject.SyncWindow spec() {
        return spec;
    }

    Optional<Problem> fault() {
        return Optional.ofNullable(fault);
    }

    boolean is(String kind) {
        return spec.kind().equals(kind);
    }

    boolean selects(Application app) {
        Destination to = app.spec().destination();
        List<Boolean> answers = new ArrayList<>();
        if (!spec.applications().isEmpty()) {
            answers.add(Glob.TEXT.matchesAny(spec.applications(), app.name()));
        }
        if (!spec.namespaces().isEmpty()) {
            answers.add(Glob.TEXT.matchesAny(spec.namespaces(), to.namespace()));
        }
        if (!spec.clusters().isEmpty()) {
            answers.add(Stream.of(to.name(), to.server())
                    .anyMatch(written -> !written.isEmpty() && Glob.TEXT.matchesAny(spec.clusters(), written)));
        }
        return answers.contains(true) && !(spec.andOperator() && answers.contains(false));
    }

    /** A schedule that never fires counts as active, as it does in Argo CD. */
    boolean isActive(Instant now) {
        Instant local = now.plus(offset(now));
        return cron != null
                && cron.next(local.minus(duration)).map(local::isAfter).orElse(true);
    }

    /** The first instant after now at which {@link #isActive} may answer differently. */
    Optional<Instant> nextChange(Instant now) {
        if (cron == null) {
            return Optional.empty();
        }
        Cron schedule = cron;
        Instant local = now.plus(offset(now));
        Optional<Instant> edge = schedule.next(local.minus(duration))
                .map(start -> start.isBefore(local)
                        ? lastStart(schedule, start, local).plus(duration)
                        : start.plusMillis(1))
                .map(time -> time.minus(offset(now)));
        Optional<Instant> clockChange =
                Optional.ofNullable(zone.getRules().nextTransition(now)).map(ZoneOffsetTransition::getInstant);
        return Stream.concat(edge.stream(), clockChange.stream()).min(Comparator.naturalOrder());
    }

    /** The latest start before a limit, found by halving the span from a known one. */
    private static Instant lastStart(Cron schedule, Instant known, Instant limit) {
        Instant start = known;
        Instant noneAfter = limit;
        while (Duration.between(start, noneAfter).toMinutes() >= 1) {
            Instant middle = start.plus(Duration.between(start, noneAfter).dividedBy(2));
            Optional<Instant> later = schedule.next(middle).filter(limit::isAfter);
            if (later.isPresent()) {
                start = later.get();
            } else {
                noneAfter = middle;
            }
        }
        return start;
    }

    private Duration offset(Instant now) {
        return Duration.ofSeconds(zone.getRules().getOffset(now).getTotalSeconds());
    }
}
