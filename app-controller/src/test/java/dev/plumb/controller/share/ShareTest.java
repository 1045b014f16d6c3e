package dev.plumb.controller.share;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ShareTest {
    private static final List<String> KEYS =
            IntStream.range(0, 3000).mapToObj(i -> "app" + i).toList();
    private static final List<String> THREE = List.of("a", "b", "c");

    private static List<String> held(String self, Map<String, List<String>> views) {
        return KEYS.stream().filter(new Share(self, views)::holds).toList();
    }

    @Test
    void membersThatAgreeDivideAllKeysEvenly() {
        Map<String, List<String>> views = Map.of("a", THREE, "b", THREE, "c", THREE);
        assertThat(THREE.stream().flatMap(self -> held(self, views).stream()).sorted())
                .isEqualTo(KEYS.stream().sorted().toList());
        THREE.forEach(self -> assertThat(held(self, views).size()).isBetween(900, 1100));
    }

    @Test
    void losingAMemberMovesOnlyItsKeys() {
        List<String> two = List.of("a", "b");
        assertThat(new HashSet<>(held("a", Map.of("a", two, "b", two)))
                        .containsAll(held("a", Map.of("a", THREE, "b", THREE, "c", THREE))))
                .isTrue();
    }

    @Test
    void aNewcomerHoldsNothingUntilTheOthersHaveLetGo() {
        assertThat(held("b", Map.of("a", List.of("a"), "b", List.of("a", "b")))).isEmpty();
    }

    @Test
    void noKeyHasTwoHoldersWhateverEachMemberBelieves() {
        Random random = new Random(7);
        for (int round = 0; round < 20; round++) {
            Map<String, List<String>> views = THREE.stream()
                    .collect(Collectors.toMap(self -> self, self -> THREE.stream()
                            .filter(other -> other.equals(self) || random.nextBoolean())
                            .toList()));
            assertThat(THREE.stream()
                            .flatMap(self -> held(self, views).stream())
                            .toList())
                    .doesNotHaveDuplicates();
        }
    }
}
