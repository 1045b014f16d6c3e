package dev.plumb.api.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PathsReadTest {
    @ParameterizedTest(name = "read {0}, changed {1}: {2}")
    @CsvSource(delimiter = '|', textBlock = """
            apps/shop       | apps/shop/web.yaml   | true
            apps/shop       | apps/shopping/a.yaml | false
            env/values.yaml | env/values.yaml      | true
            env/values.yaml | env/other.yaml       | false
            env/values.yaml | env                  | true
            ''              | README.md            | true
            apps/shop       | ''                   | true
            """)
    void aChangeTouchesWhatIsAtAboveOrBeneathIt(String read, String changed, boolean touched) {
        assertThat(new PathsRead(List.of(read)).areTouchedBy(List.of(changed))).isEqualTo(touched);
    }

    @Test
    void tooManyPathsGiveWayToFoldersAndTheDeepestGoFirst() {
        Stream<String> many = IntStream.range(0, 50).mapToObj(i -> "apps/shop/" + i + ".yaml");

        assertThat(PathsRead.covering(Stream.concat(many, Stream.of("base/a.yaml")))
                        .paths())
                .containsExactly("apps/shop", "base/a.yaml");
        assertThat(PathsRead.covering(IntStream.range(0, 50).mapToObj(i -> i + ".yaml"))
                        .paths())
                .containsExactly("");
    }
}
