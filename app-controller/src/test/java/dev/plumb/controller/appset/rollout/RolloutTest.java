package dev.plumb.controller.appset.rollout;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plumb.api.cluster.StoredObject;
import dev.plumb.api.json.Binder;
import dev.plumb.api.model.ApplicationSet;
import dev.plumb.api.model.HealthStatus;
import dev.plumb.api.model.SyncStatus;
import dev.plumb.api.source.Rendered;
import dev.plumb.api.yaml.Yaml;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class RolloutTest {
    private static final Survey.Target TARGET =
            new Survey.Target(observed("healthy"), List.of("c2"), "new", "new-here", "");

    /** Steps are separated by a slash, and each word is the state of one Application, named by its position. */
    @ParameterizedTest(name = "{0} with maxUpdate {1}")
    @CsvSource(delimiter = '|', textBlock = """
            due / due                 |     | a0       | Step 1 of 2 waits for a0: it needs a sync
            healthy / due due         |     | a1 a2    | Step 2 of 2 waits for a1 (and 1 more)
            healthy / healthy         |     |          |
            stale / due               |     |          | a0: it has not been compared with this revision yet
            absent / due              |     |          | a0: it does not exist yet
            sick / due                |     |          | a0: it is Synced, but Degraded
            syncing / due             |     |          | a0: it is syncing
            hookFailed / due          |     |          | a0: its sync ended as Failed
            failedBefore / due        |     | a0       | a0: it needs a sync
            failedByHand / due        |     | a0       | a0: it needs a sync
            failedLongAgo / due       |     | a1       | a1: it needs a sync
            leftOver / due            |     |          | a0: it is OutOfSync after its sync
            approved / due            |     | a0       | a0: it needs a sync
            rolledBack / due          |     |          | a0: c2 was rolled back
            overridden / due          |     |          | a0: a person synced it to another revision
            broken / due              |     |          | a0: no such path
            due sick due due          | 2   | a0       | a1 (and 3 more)
            due due due               | 50% | a0       | a0
            due due due due           | 50% | a0 a1    | a0
            due due                   | 1%  | a0       | a0
            due / due                 | 0%  |          | maxUpdate 0
            """)
    void aStepOpensOnlyWhenTheEarlierOnesAreHealthyWithTheRelease(
            String layout, String maxUpdate, String synced, String waitingFor) {
        Rollout rollout = plan(layout, maxUpdate);

        assertThat(rollout.toSync().stream().map(Rollout.Member::name).collect(Collectors.joining(" ")))
                .isEqualTo(Objects.toString(synced, ""));
        assertThat(rollout.waitingFor()).contains(Objects.toString(waitingFor, ""));
        assertThat(rollout.waitingFor().isEmpty()).isEqualTo(waitingFor == null);
    }

    @Test
    void onlyTheOpenStepIsAskedToCompareAgain() {
        assertThat(plan("healthy stale / stale", null).toRefresh())
                .extracting(Rollout.Member::name)
                .containsExactly("a1");
    }

    @ParameterizedTest
    @CsvSource({"dev, 1", "test, 2", ", 2", "prod, -1"})
    void theFirstMatchingStepCountsAndAMissingLabelPassesNotIn(String env, int step) {
        Steps steps = steps(
                "[{matchExpressions: [{key: env, operator: In, values: [dev]}]}, {matchExpressions: [{key: env, operator: NotIn, values: [prod]}]}]");
        assertThat(steps.of(env == null ? Map.of() : Map.of("env", env))).isEqualTo(step);
    }

    @Test
    void aStepWithNoMeaningIsRefused() {
        assertThatThrownBy(() -> steps("[{maxUpdate: half}]")).hasMessageContaining("steps[0].maxUpdate is \"half\"");
        assertThatThrownBy(() -> steps("[{}, {matchExpressions: [{key: a, operator: Exists}]}]"))
                .hasMessageContaining("steps[1] has the operator \"Exists\"");
    }

    @Test
    void aBranchThatMovesDuringASurveyIsRenderedAgainForAll() {
        List<StoredObject> apps = Stream.of("dev", "prod")
                .map(name -> StoredObject.of((ObjectNode)
                        Yaml.read("{metadata: {name: " + name + "}, spec: {source: {repoURL: r}}}", "an app")))
                .toList();
        AtomicInteger renders = new AtomicInteger();

        Survey survey = Survey.take(
                apps,
                app -> CompletableFuture.completedFuture(new Rendered(List.of(new Rendered.Part(
                        renders.incrementAndGet() == 1 ? "c1" : "c2",
                        new Rendered.Content("Directory", List.of(), "d", List.of()),
                        "")))));

        assertThat(survey.targets().values())
                .extracting(Survey.Target::revisions)
                .containsExactly(List.of("c2"), List.of("c2"));
    }

    private static Rollout plan(String layout, String maxUpdate) {
        String[] steps = layout.split(" / ");
        List<Rollout.Member> members = new ArrayList<>();
        for (int step = 1; step <= steps.length; step++) {
            for (String state : steps[step - 1].split(" ")) {
                members.add(new Rollout.Member(
                        "a" + members.size(), step, state.equals("absent") ? null : observed(state), TARGET, true));
            }
        }
        return Rollout.plan(
                steps(Collections.nCopies(steps.length, "{maxUpdate: " + maxUpdate + "}")
                        .toString()),
                members);
    }

    private static Steps steps(String yaml) {
        return new Steps(Binder.readList(Yaml.read(yaml, "steps"), ApplicationSet.Step.class));
    }

    private static Observed observed(String state) {
        Observed.LastSync last =
                switch (state) {
                    case "hookFailed" -> new Observed.LastSync(TARGET.id(), "Failed: the smoke test failed", "", "");
                    case "failedBefore" -> new Observed.LastSync("an older release", "Failed: superseded", "", "");
                    case "leftOver", "approved" -> new Observed.LastSync(TARGET.id(), "", "", "");
                    case "failedByHand" ->
                        new Observed.LastSync("", "Failed: the smoke test failed", "", TARGET.placed());
                    case "failedLongAgo" ->
                        new Observed.LastSync("", "Failed: the smoke test failed", "", "other content");
                    case "overridden" -> new Observed.LastSync("", "", TARGET.placed(), "");
                    default -> new Observed.LastSync("", "", "", "");
                };
        boolean synced = Set.of(
                        "healthy",
                        "stale",
                        "sick",
                        "syncing",
                        "hookFailed",
                        "failedBefore",
                        "failedByHand",
                        "failedLongAgo")
                .contains(state);
        return new Observed(
                "spec",
                state.equals("stale") ? "old" : "new",
                List.of("c1"),
                synced ? SyncStatus.SYNCED : SyncStatus.OUT_OF_SYNC,
                state.equals("sick") ? HealthStatus.DEGRADED : HealthStatus.HEALTHY,
                state.equals("syncing") ? Observed.Activity.SYNCING : Observed.Activity.IDLE,
                last,
                state.equals("broken") ? "no such path" : "",
                state.equals("rolledBack") ? "c2 was rolled back" : "",
                state.equals("approved"));
    }
}
