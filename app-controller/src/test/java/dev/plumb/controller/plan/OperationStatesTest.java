package dev.plumb.controller.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.config.Settings;
import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.model.Operation;
import dev.plumb.api.model.OperationState;
import dev.plumb.api.model.Phase;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OperationStatesTest {
    private static final Instant NOW = Instant.parse("2030-01-31T12:00:00Z");

    private static OperationState begun(String operation) {
        return OperationStates.begun(Binder.read(Json.parse(operation.replace('\'', '"')), Operation.class), NOW);
    }

    @Test
    void retriesWaitLongerUpToTheirCapAndStopAtTheLimit() {
        OperationState state = begun(
                "{'sync': {}, 'retry': {'limit': 3, 'backoff': {'duration': '5', 'factor': 3, 'maxDuration': '1m'}}}");
        List<Long> waits = new ArrayList<>();
        state = OperationStates.concluded(state, Phase.FAILED, "no", NOW);
        while (!state.phase().isFinished()) {
            waits.add(Duration.between(NOW, OperationStates.retryDue(state).orElseThrow())
                    .toSeconds());
            state = OperationStates.concluded(OperationStates.restarted(state), Phase.FAILED, "no", NOW);
        }
        assertThat(waits).containsExactly(15L, 45L, 60L);
        assertThat(state.message()).isEqualTo("no (retried 3 times)");
    }

    @Test
    void aMalformedBackoffEndsTheOperationAndNamesItsField() {
        OperationState state = OperationStates.concluded(
                begun("{'sync': {}, 'retry': {'limit': -1, 'backoff': {'duration': 'soon'}}}"),
                Phase.FAILED,
                "no",
                NOW);
        assertThat(state.phase()).isEqualTo(Phase.FAILED);
        assertThat(state.message()).contains("retry.backoff.duration");
    }

    @Test
    void aRefreshingRetryForgetsItsRevision() {
        assertThat(OperationStates.restarted(begun("{'sync': {'revision': 'abc'}, 'retry': {'refresh': true}}"))
                        .operation()
                        .sync()
                        .revision())
                .isEmpty();
        assertThat(OperationStates.restarted(begun("{'sync': {'revision': 'abc'}}"))
                        .operation()
                        .sync()
                        .revision())
                .isEqualTo("abc");
    }

    @ParameterizedTest
    @CsvSource({"0, 0", "1, 2", "2, 6", "3, 18", "9, 300", "4000, 300"})
    void selfHealBacksOff(long heals, long seconds) {
        assertThat(Backoffs.beforeSelfHeal(new Settings("params", Map.of()), heals))
                .isEqualTo(Duration.ofSeconds(seconds));
    }

    @Test
    void aCycleIsFoundOnlyByThoseOnIt() {
        Map<String, List<String>> edges =
                Map.of("a", List.of("b"), "b", List.of("c"), "c", List.of("a"), "d", List.of("a"));
        Function<ObjectName, List<ObjectName>> graph = name -> edges.get(name.name()).stream()
                .map(next -> new ObjectName("", next))
                .toList();
        assertThat(DependsOn.cycle(new ObjectName("", "a"), graph).orElseThrow())
                .map(ObjectName::name)
                .containsExactly("b", "c", "a");
        assertThat(DependsOn.cycle(new ObjectName("", "d"), graph)).isEmpty();
    }
}
