package dev.plumb.controller.brake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.json.Json;
import dev.plumb.api.model.Names;
import dev.plumb.api.model.ObjectMeta;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class DeletionBrakeTest {
    @ParameterizedTest(name = "setting \"{0}\": {1} of {2} is held: {3}")
    @CsvSource(delimiter = '|', textBlock = """
            ''       | 9  | 9   | false
            ''       | 10 | 20  | false
            ''       | 10 | 19  | true
            on       | 10 | 10  | true
            Off      | 99 | 99  | false
            false    | 99 | 99  | false
            3        | 3  | 5   | true
            3        | 3  | 6   | false
            80%      | 12 | 15  | false
            80%      | 13 | 15  | true
            2, 10%   | 2  | 19  | true
            1,0%     | 1  | 500 | true
            0,0%     | 0  | 5   | false
            250%     | 1  | 500 | true
            sometime | 1  | 500 | true
            sometime | 0  | 500 | false
            """)
    void holdsWhatReachesTheCountAndExceedsTheShare(String setting, int doomed, int owned, boolean held) {
        assertThat(brake(DeletionBrake.SETTING, setting)
                        .pause(names(doomed), owned)
                        .isPresent())
                .isEqualTo(held);
    }

    @Test
    void anApprovalCoversItsOwnListInAnyOrderAndNoOther() {
        String digest = brake("", "").pause(names(12), 13).orElseThrow().digest();
        DeletionBrake approved = brake(Names.APPROVED_DELETION, digest);
        List<String> reversed = new ArrayList<>(names(12));
        Collections.reverse(reversed);

        assertThat(approved.pause(reversed, 13)).isEmpty();
        assertThat(approved.pause(names(13), 13)).isPresent();
    }

    @Test
    void theMessageGivesTheCountTheNamesAndAnyBadSetting() {
        assertThat(brake("", "").pause(names(40), 41).orElseThrow().message())
                .startsWith("Deleting 40 of 41 waits for approval: m0, m1, m10")
                .endsWith(" and 10 more");
        assertThat(brake(DeletionBrake.SETTING, "no!")
                        .pause(names(1), 9)
                        .orElseThrow()
                        .message())
                .contains("plumb.dev/deletion-brake is \"no!\"");
    }

    private static DeletionBrake brake(String annotation, String value) {
        ObjectNode owner = Json.object();
        Json.objectAt(owner, "metadata", "annotations").put(annotation, value);
        return DeletionBrake.of(ObjectMeta.of(owner));
    }

    private static List<String> names(int count) {
        return IntStream.range(0, count).mapToObj(i -> "m" + i).toList();
    }
}
