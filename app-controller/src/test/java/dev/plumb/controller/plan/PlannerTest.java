package dev.plumb.controller.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.Application;
import dev.plumb.api.model.GroupKind;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.model.Operation;
import dev.plumb.api.model.ResourceKey;
import dev.plumb.api.source.Manifest;
import dev.plumb.api.source.Rendered;
import dev.plumb.controller.compare.Compared;
import dev.plumb.controller.compare.Comparison;
import dev.plumb.controller.compare.Facts;
import dev.plumb.controller.compare.Verdict;
import dev.plumb.controller.desired.Desired;
import dev.plumb.controller.desired.Directives;
import dev.plumb.controller.desired.SyncOptions;
import dev.plumb.controller.desired.Target;
import dev.plumb.controller.live.Tracking;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class PlannerTest {
    private static final Tracking TRACKING = new Tracking(Tracking.Method.ANNOTATION, "instance", "");

    /** Each object is written "Kind name annotation=value ...". One that starts with "-" has left Git. */
    private static Comparison comparison(String... objects) {
        List<Manifest> manifests = Arrays.stream(objects)
                .filter(text -> !text.startsWith("-"))
                .map(text -> new Manifest(object(text), "a.yaml", List.of()))
                .toList();
        Desired desired = Desired.of(
                new Rendered(List.of(
                        new Rendered.Part("abc", new Rendered.Content("Directory", manifests, "d", List.of()), ""))),
                new Target.Stamp(TRACKING, "shop", "prod"),
                new Desired.Catalogue() {
                    @Override
                    public Optional<ApiType> findType(GroupKind kind, String version) {
                        return Optional.of(new ApiType(
                                kind.group(), "v1", kind.kind(), "things", !kind.equals(GroupKind.NAMESPACE)));
                    }

                    @Override
                    public boolean excludes(GroupKind kind) {
                        return false;
                    }
                });
        SortedMap<ResourceKey, Compared> items = new TreeMap<>();
        desired.targets()
                .forEach(target ->
                        items.put(target.key(), item(target.key(), target, target.directives(), Verdict.Kind.MISSING)));
        Arrays.stream(objects)
                .filter(text -> text.startsWith("-"))
                .map(text -> object(text.substring(1)))
                .forEach(live -> items.put(
                        ResourceKey.of(live),
                        item(ResourceKey.of(live), null, Directives.of(live), Verdict.Kind.EXTRANEOUS)));
        return new Comparison(desired, items, List.of());
    }

    private static Compared item(ResourceKey key, @Nullable Target target, Directives directives, Verdict.Kind kind) {
        return new Compared(
                key,
                "v1",
                target,
                null,
                new Facts(directives, null, null, false, List.of(), List.of()),
                new Verdict(kind, "", null));
    }

    private static ObjectNode object(String text) {
        String[] words = text.split(" ");
        ObjectNode object = Json.object().put("apiVersion", "v1").put("kind", words[0]);
        Json.objectAt(object, "metadata").put(words[1].endsWith("-") ? "generateName" : "name", words[1]);
        Arrays.stream(words).skip(2).map(word -> word.split("=", 2)).forEach(pair -> Json.objectAt(
                        object, "metadata", "annotations")
                .put(pair[0].contains("/") ? pair[0] : "argocd.argoproj.io/" + pair[0], pair[1]));
        return object;
    }

    private static String plan(String sync, Comparison comparison, Comparison atStart) {
        Operation.Sync request = Binder.read(Json.parse(sync.replace('\'', '"')), Operation.Sync.class);
        return Planner.plan(comparison, request, Planner.pruneWaves(atStart, request), stage -> "at-" + stage)
                .waves()
                .stream()
                .map(wave -> wave.stream()
                        .map(task -> (task instanceof Task.Prune ? "-" : "")
                                + task.key().name())
                        .collect(Collectors.joining(" ")))
                .collect(Collectors.joining(" | "));
    }

    private static String plan(String sync, String... objects) {
        return plan(sync, comparison(objects), comparison(objects));
    }

    @Test
    void ordersByPhaseThenWaveThenKindThenName() {
        assertThat(plan(
                        "{}",
                        "Job after hook=PostSync",
                        "Lamp desk",
                        "Deployment web",
                        "ConfigMap b",
                        "ConfigMap a",
                        "Secret late sync-wave=2",
                        "Secret early sync-wave=-1",
                        "Job before hook=PreSync sync-wave=9"))
                .isEqualTo("before | early | a b web desk | late | after");
    }

    @Test
    void aNamespaceMovesUpToItsFirstDependant() {
        assertThat(plan("{}", "Namespace prod sync-wave=5", "Namespace unused sync-wave=5", "Job migrate hook=PreSync"))
                .isEqualTo("prod migrate | unused");
    }

    @Test
    void pruneWavesAreMirroredAndHoldStillAsObjectsGo() {
        Comparison atStart = comparison(
                "-Secret one sync-wave=1",
                "-Secret two sync-wave=2",
                "-Secret five sync-wave=5",
                "ConfigMap new sync-wave=1");
        assertThat(plan("{}", atStart, atStart)).isEqualTo("-five new | -two | -one");
        assertThat(plan(
                        "{}",
                        comparison("-Secret one sync-wave=1", "-Secret two sync-wave=2", "ConfigMap new sync-wave=1"),
                        atStart))
                .isEqualTo("new | -two | -one");
    }

    @Test
    void pruneLastComesAfterEveryWaveAndBeforePostSync() {
        assertThat(plan(
                        "{'syncOptions': ['PruneLast=true']}",
                        "-Secret old",
                        "ConfigMap a sync-wave=3",
                        "Job smoke hook=PostSync"))
                .isEqualTo("a | -old | smoke");
    }

    @Test
    void helmHooksMapToPhasesAndTestHooksNeverRun() {
        assertThat(plan(
                        "{}",
                        "Job second helm.sh/hook=pre-install,pre-upgrade helm.sh/hook-weight=5",
                        "Job first helm.sh/hook=pre-upgrade",
                        "Pod test helm.sh/hook=test",
                        "ConfigMap crd helm.sh/hook=crd-install",
                        "ConfigMap skipped hook=Skip",
                        "Job own hook=PostSync helm.sh/hook=pre-install"))
                .isEqualTo("first | second | crd | own");
    }

    @Test
    void aHookWithoutANameIsNamedForEachOfItsPhases() {
        assertThat(plan("{}", "Job run- hook=PreSync,PostSync")).isEqualTo("run-at-PreSync | run-at-PostSync");
    }

    @Test
    void aSelectionAndTheApplyStrategySkipHooks() {
        String[] objects = {"ConfigMap a", "ConfigMap b", "Job migrate hook=PreSync"};
        assertThat(plan("{'resources': [{'kind': 'ConfigMap', 'name': 'b'}]}", objects))
                .isEqualTo("b");
        assertThat(plan("{'syncStrategy': {'apply': {}}}", objects)).isEqualTo("a b");
    }

    @ParameterizedTest(name = "{0} under {1}: {2}")
    @CsvSource({
        "-Secret old,                            '',          ''",
        "-Secret old sync-options=Prune=false,   '',          Prune=false",
        "-Secret old,                            Prune=false, Prune=false",
        "-Secret old sync-options=Prune=true,    Prune=false, ''",
        "-Secret old helm.sh/resource-policy=keep, '',        ''",
        "-Namespace prod,                        '',          this Application still has objects in it",
        "-Namespace shared,                      '',          Application argocd/other still uses it",
        "-Namespace spare,                       '',          ''",
    })
    void eachGuardSaysWhyAnObjectIsNotPruned(String object, String option, String objection) {
        Comparison comparison = comparison(object, "ConfigMap kept");
        Neighbours neighbours = key -> key.name().equals("shared")
                ? List.of(new Neighbours.User(new ObjectName("argocd", "other"), false))
                : List.of();
        DeletionGuard guard = DeletionGuard.forPrune(
                Binder.empty(Application.class), comparison, SyncOptions.of(List.of(option)), neighbours);
        assertThat(comparison.stream().filter(item -> item.target() == null).map(item -> guard.objection(item)
                        .orElse("")))
                .containsExactly(objection);
    }
}
