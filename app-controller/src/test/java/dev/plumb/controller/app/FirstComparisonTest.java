package dev.plumb.controller.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.model.Application;
import dev.plumb.api.yaml.Yaml;
import dev.plumb.controller.observe.Glance;
import dev.plumb.controller.queue.Outcome;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FirstComparisonTest {
    private static final Instant START = Instant.parse("2030-01-01T12:00:00Z");
    private static final Application MARKED = Application.of(Yaml.read(
            "{metadata: {name: shop, annotations: {state.plumb.dev/at-rest: abc}}, status: {sync: {status: Synced}}}",
            "application"));

    private final List<String> seen = new ArrayList<>();
    private Glance found = Glance.PENDING;

    /** Each step is "second what-a-glance-finds". The turn that it is given is at second 60. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            0 CHANGED                                         | compare
            0 PENDING, 1 DRIFTED                              | wait, compare
            0 PENDING, 1 UNCHANGED, 60 UNCHANGED              | wait, reserve, in 59, compare, release
            0 UNCHANGED, 10 UNCHANGED, 20 PENDING, 61 PENDING | reserve, in 60, in 50, in 40, compare, release
            0 UNCHANGED, 10 CHANGED                           | reserve, in 60, compare, release
            """)
    void itWaitsForOneTurnAndOnlyWhileNothingHasChanged(String passes, String expected) {
        var first = new FirstComparison(
                app -> found,
                now -> {
                    seen.add("reserve");
                    return START.plusSeconds(60);
                },
                () -> seen.add("release"));

        for (String pass : passes.split(", ")) {
            String[] words = pass.split(" ");
            found = Glance.valueOf(words[1]);
            Optional<Outcome> outcome = first.putOff(MARKED, START.plusSeconds(Long.parseLong(words[0])));
            seen.add(outcome.map(FirstComparisonTest::describe).orElse("compare"));
            if (outcome.isEmpty()) {
                first.made(Outcome.SETTLED);
            }
            assertThat(first.hasSeenCluster()).isEqualTo(!outcome.equals(Optional.of(Outcome.SETTLED)));
        }

        assertThat(String.join(", ", seen)).isEqualTo(expected);
    }

    private static String describe(Outcome outcome) {
        return outcome instanceof Outcome.CheckAgain again
                ? "in " + again.after().toSeconds()
                : "wait";
    }
}
