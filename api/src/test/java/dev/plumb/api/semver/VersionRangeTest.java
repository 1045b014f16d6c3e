package dev.plumb.api.semver;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class VersionRangeTest {
    @ParameterizedTest(name = "{0} holds {1} and not {2}")
    @CsvSource(delimiter = ';', textBlock = """
            1.*;               v1.9.0;      2.0.0
            *;                 9.0.0;       9.0.0-rc.1
            *-0;               9.0.0-rc.1;  latest
            1.2;               1.2.7;       1.3.0
            =1.2.3;            1.2.3+build; 1.2.4
            !=1.2.x;           1.3.0;       1.2.9
            >1.2;              1.3.0;       1.2.9
            <=1.2;             1.2.9;       1.3.0
            <1.2;              1.1.9;       1.2.0
            ~1.2.3;            1.2.9;       1.3.0
            ~1;                1.9.0;       2.0.0
            ^1.2.3;            1.9.0;       1.2.2
            ^0.2.3;            0.2.9;       0.3.0
            ^0.0.3;            0.0.3;       0.0.4
            ^0;                0.9.0;       1.0.0
            >= 1.0, < 2;       1.5.0;       2.0.0
            >=1.0.0-0 <2;      1.5.0-beta;  2.0.0
            1.2 - 1.4;         1.4.9;       1.5.0
            1.x || >=3;        3.1.0;       2.0.0
            """)
    void holdsWhatHelmWouldChoose(String range, String inside, String outside) {
        VersionRange parsed = VersionRange.parse(range).orElseThrow();
        assertThat(parsed.highest(List.of(inside))).contains(inside);
        assertThat(parsed.highest(List.of(outside))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "HEAD", "main", "1.2", "v1.2.3", "1234567", "1.2.3.4", "v2/next", ">=", "1.x ||"})
    void namesAreNoRanges(String revision) {
        assertThat(VersionRange.ofRevision(revision)).isEmpty();
    }

    @Test
    void versionsSortByPrecedence() {
        List<Version> rising = Stream.of("1.0.0-2", "1.0.0-10", "1.0.0-a", "1.0.0-a.1", "1.0.0-b", "v1", "1.9", "1.10")
                .map(text -> Version.parse(text).orElseThrow())
                .toList();
        List<Version> shuffled = new ArrayList<>(rising);
        Collections.reverse(shuffled);
        Collections.sort(shuffled);
        assertThat(shuffled).isEqualTo(rising);
    }
}
