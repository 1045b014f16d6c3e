package dev.plumb.controller.event;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.model.ObjectName;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FloodgateTest {
    private final Floodgate<String> gate = new Floodgate<>();
    private int named;

    private List<String> newsOfOthers(int count) {
        List<String> names =
                IntStream.range(0, count).mapToObj(i -> "app-" + named++).toList();
        names.forEach(name -> gate.add(new ObjectName("argocd", name), name));
        return names;
    }

    @Test
    void aTrickleLeavesAtTheNextTick() {
        List<String> news = newsOfOthers(5);
        assertThat(gate.tick()).isEqualTo(news);
        assertThat(gate.isIdle()).isTrue();
    }

    @Test
    void aWaveOfAHundredLeavesWholeOnceItIsOver() {
        List<String> news = new ArrayList<>();
        for (int tick = 0; tick < 4; tick++) {
            news.addAll(newsOfOthers(25));
            assertThat(gate.tick()).isEmpty();
        }
        assertThat(gate.tick()).isEqualTo(news);
    }

    @Test
    void nothingOfAFloodLeavesNotEvenItsStragglers() {
        for (int count : List.of(50, 51, 1, 0, 30, 2, 1, 1)) {
            assertThat(gate.isFlooded()).isEqualTo(named > 100);
            newsOfOthers(count);
            assertThat(gate.tick()).isEmpty();
        }
        List<String> later = newsOfOthers(1);
        assertThat(gate.tick()).isEqualTo(later);
    }

    @Test
    void theSameFewSubjectsNeverMakeAFloodOrHoldTheGateShut() {
        for (int tick = 0; tick < 2; tick++) {
            for (int i = 0; i < 500; i++) {
                gate.add(new ObjectName("argocd", "app-" + i % 10), "again");
            }
            assertThat(gate.tick()).hasSize(tick * 1_000);
        }
    }
}
