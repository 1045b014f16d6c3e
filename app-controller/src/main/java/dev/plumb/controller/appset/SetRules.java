package dev.plumb.controller.appset;

import static java.util.Objects.requireNonNullElse;

import dev.plumb.api.config.Settings;
import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.ApplicationSet;
import dev.plumb.api.model.Names;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.controller.appset.rollout.Steps;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * How one ApplicationSet is to be treated, from its spec and the installation's parameters.
 *
 * @param steps present where its syncs are staged
 * @param stagingIsOff whether it asks for steps that the installation has not switched on
 * @param keepsWorkloads whether no Application that it deletes may take its objects along
 * @param pollInterval empty where nothing that it reads changes unseen
 */
record SetRules(
        ApplicationSet.ApplicationsSync policy,
        Optional<Steps> steps,
        boolean stagingIsOff,
        boolean deletesInReverse,
        boolean keepsWorkloads,
        Set<String> preservedAnnotations,
        Set<String> preservedLabels,
        List<ApplicationSet.IgnoredDifference> ignored,
        boolean readsGit,
        Optional<Duration> pollInterval) {

    static final String PROGRESSIVE_SYNCS = "applicationsetcontroller.enable.progressive.syncs";

    private static final String POLICY = "applicationsetcontroller.policy";
    private static final Duration GIT_INTERVAL = Duration.ofMinutes(3);
    private static final Duration PROVIDER_INTERVAL = Duration.ofMinutes(30);

    /** Throws where a setting or the strategy has no meaning. */
    static SetRules of(ApplicationSet.Spec spec, Settings parameters) {
        ApplicationSet.Strategy strategy = spec.strategy();
        boolean rolling = is("strategy.type", strategy.type(), "RollingSync")
                && !strategy.rollingSync().steps().isEmpty();
        boolean staged = rolling && parameters.flag(PROGRESSIVE_SYNCS, false);
        Duration gitInterval = parameters.duration("applicationsetcontroller.requeue.after", GIT_INTERVAL);
        var leaves = spec.leafGenerators();
        return new SetRules(
                policy(spec, parameters),
                staged ? Optional.of(new Steps(strategy.rollingSync().steps())) : Optional.empty(),
                rolling && !staged,
                is("strategy.deletionOrder", strategy.deletionOrder(), "Reverse") && staged,
                keepsWorkloads(spec),
                union(
                        spec.preservedFields().annotations(),
                        parameters.list("applicationsetcontroller.global.preserved.annotations")),
                union(
                        spec.preservedFields().labels(),
                        parameters.list("applicationsetcontroller.global.preserved.labels")),
                spec.ignoreApplicationDifferences(),
                leaves.stream().anyMatch(leaf -> leaf.getKey().equals("git")),
                leaves.stream()
                        .map(leaf -> interval(leaf, gitInterval))
                        .filter(interval -> interval.toSeconds() > 0)
                        .min(Comparator.naturalOrder()));
    }

    /** The resources finalizer beats the policy wherever a template or the patch may ask for it. */
    private static boolean keepsWorkloads(ApplicationSet.Spec spec) {
        return spec.syncPolicy().preserveResourcesOnDeletion()
                && Binder.write(spec).findValues("template").stream()
                        .flatMap(template ->
                                Json.at(template, "metadata", "finalizers").valueStream())
                        .map(Json::text)
                        .noneMatch(name -> name.startsWith(Names.RESOURCES_FINALIZER) || name.contains("{{"))
                && !spec.templatePatch().contains("finalizers");
    }

    // A misspelt RollingSync must not send a release everywhere at once.
    private static boolean is(String field, String value, String staged) {
        if (!value.isEmpty() && !value.equalsIgnoreCase("AllAtOnce") && !value.equalsIgnoreCase(staged)) {
            throw new ProblemException(
                    Reason.INVALID_INPUT, field + " is \"" + value + "\"", "Use AllAtOnce or " + staged + ".");
        }
        return value.equalsIgnoreCase(staged);
    }

    static ApplicationSet.ApplicationsSync policy(ApplicationSet.Spec spec, Settings parameters) {
        String global = parameters.text(POLICY);
        ApplicationSet.ApplicationsSync own = spec.syncPolicy().applicationsSync();
        if (own != null && parameters.flag("applicationsetcontroller.enable.policy.override", false)) {
            return own;
        } else if (global.isEmpty()) {
            return requireNonNullElse(own, ApplicationSet.ApplicationsSync.SYNC);
        }
        return Arrays.stream(ApplicationSet.ApplicationsSync.values())
                .filter(policy -> policy.toString().equals(global))
                .findFirst()
                .orElseThrow(() ->
                        parameters.invalid(POLICY, "is none of " + List.of(ApplicationSet.ApplicationsSync.values())));
    }

    private static Set<String> union(List<String> some, List<String> others) {
        return Stream.concat(some.stream(), others.stream()).collect(Collectors.toSet());
    }

    private static Duration interval(Map.Entry<String, JsonNode> leaf, Duration gitInterval) {
        if (leaf.getValue().hasNonNull("requeueAfterSeconds")) {
            return Duration.ofSeconds(Math.min(Json.number(leaf.getValue(), "requeueAfterSeconds"), Integer.MAX_VALUE));
        }
        return switch (leaf.getKey()) {
            case "git" -> gitInterval;
            case "pullRequest", "scmProvider", "plugin" -> PROVIDER_INTERVAL;
            default -> Duration.ZERO;
        };
    }
}
