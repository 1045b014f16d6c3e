package dev.plumb.controller.decide;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.cluster.Cluster;
import dev.plumb.api.config.Installation;
import dev.plumb.api.config.Settings;
import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.json.MergePatch;
import dev.plumb.api.model.Application;
import dev.plumb.api.model.ApplicationSpec;
import dev.plumb.api.model.Condition;
import dev.plumb.api.model.Health;
import dev.plumb.api.model.HealthStatus;
import dev.plumb.api.model.OperationState;
import dev.plumb.api.model.Phase;
import dev.plumb.api.model.ResourceKey;
import dev.plumb.api.problem.Problem;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.project.ProjectRules;
import dev.plumb.api.project.SyncWindows;
import dev.plumb.api.source.Manifest;
import dev.plumb.api.source.PathsRead;
import dev.plumb.api.source.Rendered;
import dev.plumb.api.yaml.Yaml;
import dev.plumb.controller.compare.Compared;
import dev.plumb.controller.compare.Comparison;
import dev.plumb.controller.compare.Facts;
import dev.plumb.controller.compare.Verdict;
import dev.plumb.controller.desired.Desired;
import dev.plumb.controller.desired.Directives;
import dev.plumb.controller.desired.Target;
import dev.plumb.controller.diff.ManagedFields;
import dev.plumb.controller.live.LiveObject;
import dev.plumb.controller.live.Tracking;
import dev.plumb.controller.plan.Demand;
import dev.plumb.controller.plan.Neighbours;
import dev.plumb.controller.plan.Release;
import dev.plumb.controller.plan.Task;
import dev.plumb.controller.sync.Progress;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * An Application, what Git and the cluster say, and a clock, all set by hand. Its turns run the real decisions, and
 * store their result as the recorder would.
 *
 * <p>An object is written "Kind name VERDICT", then its health if it has one, then annotations as name=value.
 */
final class Situation {
    static final Instant START = Instant.parse("2030-01-01T12:00:00Z");
    static final Cluster CLUSTER =
            new Cluster("edge", "https://edge", "edge", List.of(), false, "", Map.of(), Map.of(), "");
    private static final Tracking TRACKING = new Tracking(Tracking.Method.ANNOTATION, "instance", "");

    Application app;
    Instant now = START;
    Instant listed = START;
    Map<String, Demand> demands = Map.of();
    Map<String, String> parameters = Map.of();
    Dependencies dependencies = Dependencies.NONE;
    boolean servesOperation = true;
    String plugin = "";
    private Memory memory = Memory.BLANK;
    private String windows = "";
    private Rendering newest = rendering("none");
    private Rendering selected;
    private Decision last;
    private Observation lastSeen;

    /** @param policy the YAML of spec.syncPolicy */
    Situation(String policy) {
        app = application("shop", "prod", policy);
    }

    static Situation selfHealing() {
        return new Situation("{automated: {prune: true, selfHeal: true}, retry: {limit: 0}}");
    }

    static Application application(String name, String namespace, String policy) {
        return Application.of(Yaml.read("""
                metadata: {name: %s, namespace: argocd, uid: u}
                spec:
                  source: {repoURL: 'https://git.example/shop', path: .}
                  destination: {name: edge, namespace: %s}
                  syncPolicy: %s""".formatted(name, namespace, policy), "application"));
    }

    /** Git's newest commit. What follows a slash in its name tells commits of the same content apart. */
    @CanIgnoreReturnValue
    Situation git(String commit, String... objects) {
        newest = rendering(commit, objects);
        selected = null;
        return this;
    }

    /** What the operation, or a rollback, has selected in place of the newest. */
    @CanIgnoreReturnValue
    Situation selected(String commit, String... objects) {
        selected = rendering(commit, objects);
        return this;
    }

    @CanIgnoreReturnValue
    Situation gitFails(Reason reason) {
        newest = new Rendering.Failed(
                new Problem(reason, "no render", ""), rendering("none").comparison());
        selected = null;
        return this;
    }

    @CanIgnoreReturnValue
    Situation denyWindow(String moreFields) {
        windows = "{kind: deny, schedule: '0 11 * * *', duration: 2h, applications: ['*'], " + moreFields + "}";
        return this;
    }

    @CanIgnoreReturnValue
    Situation edit(String mergePatch) {
        app = Application.of(MergePatch.apply(Binder.write(app), Yaml.read(mergePatch, "patch")));
        return this;
    }

    /** Asks for a sync as the command line does. */
    @CanIgnoreReturnValue
    Situation request(String sync) {
        return edit(
                "{operation: {initiatedBy: {username: someone}, sync: " + sync + "}, status: {operationState: null}}");
    }

    @CanIgnoreReturnValue
    Situation later(long seconds) {
        now = now.plusSeconds(seconds);
        return this;
    }

    /** Syncs a commit to its end. The objects are given as they are afterwards. */
    @CanIgnoreReturnValue
    Situation synced(String commit, String... objects) {
        git(commit, "ConfigMap new MISSING").turn();
        git(commit, objects).turn(progress(Phase.SUCCEEDED));
        return later(1);
    }

    /** Begins to sync a commit, and ends that sync with a result. */
    @CanIgnoreReturnValue
    Situation ran(String commit, Result result) {
        git(commit, "ConfigMap a DIFFERENT").turn();
        turn(result);
        return later(1);
    }

    /** Each result is written "name status hookPhase", where the status of a hook that ran is "hook". */
    static Result progress(Phase phase, String... results) {
        return new Result.Advanced(new Progress(phase, "it is " + phase, results(results), null), Optional.empty());
    }

    static List<OperationState.ResourceResult> results(String... results) {
        return Arrays.stream(results)
                .map(text -> text.split(" "))
                .map(words -> new OperationState.ResourceResult(
                        "",
                        "v1",
                        "ConfigMap",
                        "prod",
                        words[0],
                        words[1].equals("hook") ? "" : words[1],
                        "",
                        words[1].equals("hook") ? "PreSync" : "",
                        Phase.valueOf(words[2]),
                        "Sync",
                        List.of()))
                .toList();
    }

    @CanIgnoreReturnValue
    String turn() {
        return turn(Result.DONE);
    }

    @CanIgnoreReturnValue
    String turn(Result result) {
        var settings = new Settings("argocd-cmd-params-cm", parameters);
        var project = Yaml.read(
                "{kind: AppProject, metadata: {name: default}, spec: {syncWindows: [" + windows + "]}}", "project");
        SyncWindows rules =
                SyncWindows.of(ProjectRules.of(Installation.of("argocd", List.of(project)), "default"), app, CLUSTER);
        return turn(
                new Observation.Current(
                        now,
                        new Observation.Rules(rules, settings, StatusSize.of(settings), "argocd"),
                        new Observation.Listing(listed, true, servesOperation),
                        newest,
                        selected == null ? newest : selected,
                        neighbours(),
                        dependencies,
                        0),
                result);
    }

    /** A turn of an Application that is being deleted: hooks come from Git, and the extraneous objects are what is left. */
    @CanIgnoreReturnValue
    String deletionTurn(Result result) {
        Comparison all = newest.comparison();
        var tracked = new TreeMap<>(all.items());
        tracked.values().removeIf(item -> item.target() != null);
        return turn(
                new Observation.Remains(
                        now, CLUSTER, all.desired(), new Comparison(Desired.NOTHING, tracked, List.of()), neighbours()),
                result);
    }

    /** Takes one turn, in which the step has the given result, and describes the step. */
    @CanIgnoreReturnValue
    String turn(Observation seen, Result result) {
        Decision next = Decide.next(app, memory, seen);
        last = Decide.after(next, result, seen);
        lastSeen = seen;
        app = last.app();
        memory = last.memory();
        return describe(next.step());
    }

    Observation seen() {
        return lastSeen;
    }

    Decision last() {
        return last;
    }

    /** The stored operation, such as "Running v2", "Running v2 only a" or "Failed v1: why"; "" where there is none. */
    String operation() {
        OperationState state = app.status().operationState();
        if (state == null) {
            return "";
        }
        List<ResourceKey> only = state.operation().sync().resources();
        return state.phase()
                + (state.syncResult() == null ? "" : " " + state.syncResult().revision())
                + (only.isEmpty() ? "" : " only " + names(only.stream()))
                + (state.message().isEmpty() ? "" : ": " + state.message());
    }

    List<String> conditions() {
        return app.status().conditions().stream().map(Condition::type).toList();
    }

    private Neighbours neighbours() {
        return new Neighbours() {
            @Override
            public List<User> usersOf(ResourceKey shared) {
                return List.of();
            }

            @Override
            public Demand demandFor(ResourceKey unwanted) {
                return demands.getOrDefault(unwanted.name(), new Demand.None());
            }
        };
    }

    private static String describe(Step step) {
        String detail = "";
        if (step instanceof Step.Delete delete) {
            detail = names(delete.objects().stream().map(Compared::key));
        } else if (step instanceof Step.RunDeletionHooks hooks) {
            detail = hooks.waves().stream()
                    .map(wave -> names(wave.stream().map(Task::key)))
                    .collect(Collectors.joining(" | "));
        }
        return (step.getClass().getSimpleName() + " " + detail).strip();
    }

    private static String names(Stream<ResourceKey> keys) {
        return keys.map(ResourceKey::name).collect(Collectors.joining(" "));
    }

    private Rendering rendering(String commit, String... objects) {
        SortedMap<ResourceKey, Compared> items = new TreeMap<>();
        Arrays.stream(objects).map(Situation::item).forEach(item -> items.put(item.key(), item));
        List<Target> targets = items.values().stream()
                .map(Compared::target)
                .filter(Objects::nonNull)
                .toList();
        var content = new Rendered.Content(
                plugin.isEmpty() ? "Directory" : "Plugin", List.of(), commit.split("/")[0], List.of(), plugin);
        var rendered = new Rendered(List.of(
                new Rendered.Part(commit, content, "", plugin.isEmpty() ? new PathsRead(List.of("shop")) : null)));
        ApplicationSpec spec = application("shop", "prod", "{}").spec();
        return new Rendering.Done(
                Release.of(spec, spec.allSources(), rendered),
                rendered,
                new Comparison(new Desired(targets, Map.of(), List.of()), items, List.of()));
    }

    static Compared item(String text) {
        List<String> words = List.of(text.strip().split(" +"));
        String group = words.get(0).equals("Application") ? ApiType.APPLICATION.group() : "";
        var key = new ResourceKey(group, words.get(0), words.get(0).equals("Namespace") ? "" : "prod", words.get(1));
        Verdict.Kind kind = Verdict.Kind.valueOf(words.get(2));
        var type =
                new ApiType(group, "v1", key.kind(), "things", !key.namespace().isEmpty());
        ObjectNode object = type.newObject(key.objectName());
        Health health = null;
        Verdict.Drift drift = null;
        for (String word : words.subList(3, words.size())) {
            String[] pair = word.split("=", 2);
            if (pair[0].equals("edited")) {
                drift = new Verdict.Drift(
                        Arrays.stream(pair[1].split("\\+"))
                                .map(field -> List.of("data", field))
                                .toList(),
                        new ManagedFields.Manager("kubectl", ""));
            } else if (pair.length == 2) {
                Json.objectAt(object, "metadata", "annotations").put("argocd.argoproj.io/" + pair[0], pair[1]);
            } else if (!word.equals("held")) {
                health = Health.of(HealthStatus.valueOf(word), "");
            }
        }
        Directives directives = Directives.of(object);
        var stamp = new Target.Stamp(TRACKING, "shop", "prod");
        var target = new Target(
                key, "v1", type, directives, new Manifest(object.deepCopy(), "a.yaml", List.of()), stamp, "");
        TRACKING.stamp(object, "shop", "prod");
        Json.objectAt(object, "metadata").put("uid", key.name()).put("resourceVersion", "1");
        return new Compared(
                key,
                "v1",
                kind == Verdict.Kind.EXTRANEOUS ? null : target,
                kind == Verdict.Kind.MISSING ? null : new LiveObject(type, object, TRACKING),
                new Facts(directives, health, null, words.contains("held"), List.of(), List.of()),
                new Verdict(kind, "", drift));
    }
}
