package dev.plumb.api.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plumb.api.config.Durations;
import dev.plumb.api.model.Application;
import dev.plumb.api.model.SyncPolicy;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class BinderTest {
    private static JsonNode json(String text) {
        return Json.parse(text.replace('\'', '"'));
    }

    @Test
    void absentFieldsReadAsZeroAndAreNotWritten() {
        SyncPolicy policy = Binder.read(json("{'syncOptions': null, 'unknown': 1}"), SyncPolicy.class);
        assertThat(policy).isEqualTo(new SyncPolicy(null, List.of(), null, null));
        assertThat(Binder.write(policy)).isEmpty();
    }

    @Test
    void aNullableFieldTellsEmptyFromAbsent() {
        JsonNode written = json("{'automated': {'enabled': false}, 'retry': {}}");
        assertThat(Binder.write(Binder.read(written, SyncPolicy.class))).isEqualTo(written);
    }

    @Test
    void aWronglyTypedFieldIsNamedByItsPath() {
        assertThatThrownBy(() ->
                        Application.of(json("{'spec': {'sources': [{'repoURL': 'x'}, {'targetRevision': 1.2}]}}")))
                .hasMessageContaining("spec.sources.1.targetRevision must be a string");
    }

    @Test
    void aMergePatchBetweenTwoObjectsTurnsOneIntoTheOther() {
        JsonNode from = json("{'kept': 1, 'gone': 2, 'map': {'a': 1, 'b': [1]}}");
        JsonNode to = json("{'kept': 1, 'map': {'a': 1, 'b': [2]}, 'new': {}}");
        assertThat(MergePatch.between(from, to)).isEqualTo(json("{'gone': null, 'map': {'b': [2]}, 'new': {}}"));
        assertThat(MergePatch.apply(from, MergePatch.between(from, to))).isEqualTo(to);
    }

    @ParameterizedTest
    @CsvSource({
        "90s, PT1M30S",
        "1h30m, PT1H30M",
        "1.5h, PT1H30M",
        "300ms, PT0.3S",
        "60, PT1M",
        "0, PT0S",
        "1d,",
        "'',",
        "-5s,",
        "99999999999h,"
    })
    void readsDurations(String text, @Nullable Duration expected) {
        assertThat(Durations.parseOrSeconds(text).orElse(null)).isEqualTo(expected);
    }
}
