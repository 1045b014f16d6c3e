package dev.plumb.controller.appset;

import static java.util.Objects.requireNonNull;

import dev.plumb.api.cluster.StoredObject;
import dev.plumb.api.config.Installation;
import dev.plumb.api.model.Application;
import dev.plumb.api.problem.Problem;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.request.AppRequests;
import dev.plumb.api.source.Freshness;
import dev.plumb.controller.appset.rollout.Observed;
import dev.plumb.controller.appset.rollout.Rollout;
import dev.plumb.controller.appset.rollout.Standing;
import dev.plumb.controller.appset.rollout.Steps;
import dev.plumb.controller.appset.rollout.Survey;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ObjectNode;

/** Carries one set's RollingSync out: keeps its survey current, and starts what the plan allows. One pass at a time. */
final class Staging {
    /** How long a survey stands while an Application disagrees with it or cannot be rendered. */
    static final Duration DOUBT = Duration.ofSeconds(30);

    private final Job<Survey> job;
    private final Services services;
    private final Family family;
    private final Generation generation;
    private Instant surveyedSince = Instant.MIN;

    // Those that have been asked to compare again since the last survey.
    private final Set<String> refreshed = new HashSet<>();

    Staging(Job<Survey> job, Services services, Family family, Generation generation) {
        this.job = job;
        this.services = services;
        this.family = family;
        this.generation = generation;
    }

    /**
     * Returns how things stand afterwards, or empty while nothing is known yet.
     *
     * @param unsettled the Applications whose live spec is not the one that the set wants
     */
    Optional<Rollout> advance(Generation.Result generated, Steps steps, Set<String> unsettled, Instant now) {
        SortedMap<String, StoredObject> wanted = generated.expansion().applications();
        SortedMap<String, Family.Child> children = family.snapshot();
        children.keySet().retainAll(wanted.keySet());
        Optional<Survey> survey = job.latest();
        Function<Map<String, Family.Child>, Optional<Rollout>> plan =
                live -> survey.map(taken -> Rollout.plan(steps, members(wanted, live, taken, steps, unsettled)));
        Optional<Rollout> rollout = plan.apply(children);
        if (job.isRunning() || generation.isRunning()) {
            return rollout;
        } else if (survey.isEmpty() || surveyedSince.isBefore(generated.since())) {
            survey(children, generated.since());
            return rollout;
        } else if (survey.get().isOutdatedBy(observed(children))
                || (isInDoubt(rollout.orElseThrow())
                        && survey.get().takenAt().plus(DOUBT).isBefore(now))) {
            renew(generated, children, now);
            return rollout;
        }
        return act(rollout.orElseThrow(), children) ? plan.apply(family.snapshot()) : rollout;
    }

    static boolean isInDoubt(Rollout rollout) {
        return rollout.places().stream()
                .map(place -> place.standing().stage())
                .anyMatch(stage -> stage == Standing.Stage.UNKNOWN || stage == Standing.Stage.BEHIND);
    }

    /** The commit that an Application has heard of may change the specs too, and those must be written first. */
    private void renew(Generation.Result generated, Map<String, Family.Child> children, Instant now) {
        if (generated.readsGit()) {
            generation.want(now);
            job.wake();
        } else {
            survey(children, now);
        }
    }

    private void survey(Map<String, Family.Child> children, Instant since) {
        surveyedSince = since;
        refreshed.clear();
        List<StoredObject> apps =
                children.values().stream().map(Family.Child::stored).toList();
        Installation installation = services.home().installation();
        job.start(() -> Survey.take(apps, app -> services.render(app, installation, Freshness.since(since))));
    }

    private static Map<String, Observed> observed(Map<String, Family.Child> children) {
        return children.entrySet().stream().collect(Collectors.toMap(Map.Entry::getKey, child -> child.getValue()
                .observed()));
    }

    private static List<Rollout.Member> members(
            SortedMap<String, StoredObject> wanted,
            Map<String, Family.Child> live,
            Survey survey,
            Steps steps,
            Set<String> unsettled) {
        List<Rollout.Member> members = new ArrayList<>();
        wanted.forEach((name, app) -> {
            Family.Child child = live.get(name);
            members.add(new Rollout.Member(
                    name,
                    steps.of(app.metadata().labels()),
                    child == null ? null : child.observed(),
                    survey.targets().get(name),
                    !unsettled.contains(name)));
        });
        return members;
    }

    /** Each write is conditional on the version that the plan saw; a newer one causes another pass by itself. */
    private boolean act(Rollout rollout, Map<String, Family.Child> children) {
        Map<String, Function<Application, ObjectNode>> patches = new TreeMap<>();
        for (Rollout.Member member : rollout.toRefresh()) {
            if (!refreshed.contains(member.name())) {
                patches.put(member.name(), app -> AppRequests.refresh(app, AppRequests.Refresh.NORMAL));
            }
        }
        for (Rollout.Member member : rollout.toSync()) {
            patches.put(
                    member.name(),
                    app -> AppRequests.start(
                            app, Rollout.operation(app.spec(), requireNonNull(member.target()), Writes.MANAGER)));
        }
        SortedMap<String, Problem> failures = services.writes().each(patches.keySet(), name -> {
            Application app = requireNonNull(children.get(name)).stored().as(Application.class);
            services.writes()
                    .patchApplication(
                            app.key(), requireNonNull(patches.get(name)).apply(app));
        });
        rollout.toRefresh().stream()
                .map(Rollout.Member::name)
                .filter(name -> !failures.containsKey(name))
                .forEach(refreshed::add);
        for (Problem problem : failures.values()) {
            if (problem.reason() != Reason.CONFLICT && problem.reason() != Reason.NOT_FOUND) {
                throw new ProblemException(problem);
            }
        }
        return !patches.isEmpty();
    }
}
