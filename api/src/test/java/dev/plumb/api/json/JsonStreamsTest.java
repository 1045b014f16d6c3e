package dev.plumb.api.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.math.BigDecimal;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class JsonStreamsTest {
    private static final JsonMapper MAPPER = JsonMapper.shared();
    private static final byte[] WITH_A_RARE_KEY = "{\"k:{\\\"uid\\\":\\\"7\\\"}\": {}}".getBytes(UTF_8);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                " null ",
                "[true, false, null, [], {}]",
                "[0, -0, 2147483648, 9223372036854775808, 1.0, -0.0, 1e3, 0.1, 1e400]",
                "{\"a\": 1, \"\": {\"b\": [2]}, \"a\": 3}",
                "\"</a> \\u0000 \\\" é 🙂\""
            })
    void readsAndWritesAsTheMapperDoes(String text) {
        JsonNode tree = Json.parse(text);

        assertThat(tree).isEqualTo(MAPPER.readTree(text));
        assertThat(Json.compact(tree)).isEqualTo(MAPPER.writeValueAsString(tree));
        assertThat(Json.bytes(tree)).isEqualTo(MAPPER.writeValueAsBytes(tree));
    }

    @Test
    void writesNumbersThatItNeverReads() {
        assertThat(Json.compact(
                        Json.array().add(new BigDecimal("1.50")).add(0.1f).add((short) 2)))
                .isEqualTo("[1.50,0.1,2]");
    }

    @Test
    void aStreamHoldsNoKeysButItsOwn() {
        String parsedElsewhere = onlyKeyOf(WITH_A_RARE_KEY);

        try (JsonParser stream = JsonStreams.parser(new ByteArrayInputStream(WITH_A_RARE_KEY))) {
            stream.nextToken();

            assertThat(stream.nextName()).isEqualTo(parsedElsewhere).isNotSameAs(parsedElsewhere);
        }
    }

    @Test
    void aKeyThatIsSeenOnceIsForgotten() {
        String first = onlyKeyOf(WITH_A_RARE_KEY);

        for (int i = 0; i < 1_000; i++) {
            onlyKeyOf("{\"kind\": \"Pod\"}".getBytes(UTF_8));
        }

        assertThat(onlyKeyOf(WITH_A_RARE_KEY)).isEqualTo(first).isNotSameAs(first);
    }

    private static String onlyKeyOf(byte[] object) {
        return JsonStreams.read(object).propertyNames().iterator().next();
    }

    static Stream<String> malformed() {
        return Stream.of("{", "[1", "{\"a\"", "{\"a\":", "{\"a\":1,", "[1,]", "{} {}", "1 x", "}", "[".repeat(100_000));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("malformed")
    void refusesWhatIsCutShortOrGoesOn(String text) {
        assertThatThrownBy(() -> JsonStreams.read(text.getBytes(UTF_8))).isInstanceOf(JacksonException.class);
    }
}
