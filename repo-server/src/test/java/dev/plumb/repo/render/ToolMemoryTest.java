package dev.plumb.repo.render;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.config.Installation;
import dev.plumb.api.json.Binder;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class ToolMemoryTest {
    private static final long MEGABYTE = 1_000_000;

    @ParameterizedTest(name = "{0} MB with a heap of {1} leaves {2}")
    @CsvSource({"2000, 1200, 600", "1000, 600, 300", "16000, 9600, 4800", "16000, 256, 600", "2000, 1900, 150"})
    void toolsGetWhatTheJvmLeaves(long memory, long heap, long tools) {
        assertThat(ToolMemory.defaultLimit(memory * MEGABYTE, heap * MEGABYTE)).isEqualTo(tools * MEGABYTE);
    }

    @ParameterizedTest(name = "of 100, tools with {0} get {1}")
    @CsvSource({
        "90 10,     CARRY_ON CARRY_ON",
        "101,       TOO_LARGE",
        "50 40 20,  GIVE_WAY CARRY_ON CARRY_ON",
        "50* 40 20, CARRY_ON GIVE_WAY CARRY_ON",
        "75* 30,    CARRY_ON GIVE_WAY",
        "76* 30,    TOO_LARGE CARRY_ON",
        "76 30*,    TOO_LARGE CARRY_ON"
    })
    void theToolThatIsEndedIsNotTheStarredOneWithPrecedenceUnlessThatIsTooLarge(String sizes, String verdicts) {
        List<ToolMemory.Use> all = Stream.of(sizes.split(" "))
                .map(size -> new ToolMemory.Use(Long.parseLong(size.replace("*", "")), size.endsWith("*")))
                .toList();

        assertThat(all).map(own -> ToolMemory.judge(own, all, 100).name()).containsExactly(verdicts.split(" "));
    }

    @Test
    void theDefaultHoldsUntilTheOperatorSetsALimitOrLiftsIt() {
        assertThat(limitWith(Map.of())).isEqualTo(ToolMemory.defaultLimit());
        assertThat(limitWith(Map.of(RenderSettings.TOOL_MEMORY, "100M"))).isEqualTo(100 * MEGABYTE);
        assertThat(limitWith(Map.of(RenderSettings.TOOL_MEMORY, "0"))).isEqualTo(Long.MAX_VALUE);
    }

    private static long limitWith(Map<String, String> parameters) {
        JsonNode configMap = Binder.tree(
                Map.of("kind", "ConfigMap", "metadata", Map.of("name", "argocd-cmd-params-cm"), "data", parameters));
        return RenderSettings.of(Installation.of("argocd", List.of(configMap))).toolMemoryOrDefault();
    }
}
