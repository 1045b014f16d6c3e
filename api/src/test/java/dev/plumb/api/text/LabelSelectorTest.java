package dev.plumb.api.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plumb.api.yaml.Yaml;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LabelSelectorTest {
    private static final Map<String, String> LABELS = Map.of("env", "prod", "example.com/rank", "7", "blank", "");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        ''                           | true
        env=prod                     | true
        env == prod , !legacy        | true
        env!=prod                    | false
        other!=prod                  | true
        env in (test, prod),blank=   | true
        env notin (test,prod)        | false
        legacy                       | false
        example.com/rank>6           | true
        example.com/rank<7           | false
        """)
    void readsTheFormThatKubectlTakes(String selector, boolean expected) {
        assertThat(LabelSelector.parse(selector).matches(LABELS)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"env=prod,", "=prod", "env in prod", "!env=prod", "a b", "rank>x"})
    void refusesAMalformedSelector(String selector) {
        assertThatThrownBy(() -> LabelSelector.parse(selector)).hasMessageContaining("is malformed");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {}                                                                           | true
        {matchLabels: {env: test}}                                                   | false
        {matchLabels: {env: prod}, matchExpressions: [{key: x, operator: Exists}]}   | false
        {matchExpressions: [{key: env, operator: NotIn, values: [test]}]}            | true
        {matchExpressions: [{key: x, operator: DoesNotExist}]}                       | true
        """)
    void readsTheStructuredForm(String selector, boolean expected) {
        assertThat(LabelSelector.of(Yaml.read(selector, "selector")).matches(LABELS))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"{key: a, operator: NotIn}", "{key: a, operator: Exists, values: [b]}", "{key: a, operator: in}"
            })
    void refusesAMalformedExpressionRatherThanSelectingEverything(String expression) {
        assertThatThrownBy(() -> LabelSelector.of(Yaml.read("matchExpressions: [" + expression + "]", "selector")))
                .hasMessageContaining("the label selector");
    }
}
