package dev.plumb.controller.expr;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.yaml.Yaml;
import dev.plumb.controller.template.Values;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExpressionTest {
    private static final Map<String, Object> VARIABLES = Map.of(
            "app",
            Values.ofObject(Yaml.read(
                    "{name: web, count: 3, labels: {a.b/c: x}, items: [{kind: Pod, size: 1}, {kind: Job}], at: '2030-01-01T00:00:00Z'}",
                    "app")));

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '~', textBlock = """
        app.name == 'web' && app["labels"]["a.b/c"] != "y"              => true
        app.missing == nil and app.missing?.deeper.still == nil         => true
        app.missing?.phase in ['Succeeded']                             => false
        app.name not in ['a', 'b',] or app.missing.deeper               => true
        !(app.count >= 3.0) || not true                                 => false
        'a.b/c' in app.labels                                           => true
        1 + 2 * -app.count % 4 - 7 / 2                                  => -4.5
        app.missing ?? 'fallback'                                       => fallback
        app.count > 5 ? 'many' : app.count > 1 ? 'some' : 'one'         => some
        any(app.items, {.kind == 'Job'}) and none(app.items, #.size == 2) => true
        app.items | filter(.size != nil) | map(.kind) | join('+')       => Pod
        len(app.items) + len('é') + int('4')                            => 7
        app.name matches '^w.b$' and app.name startsWith 'w'            => true
        let last = app.items[-1]; upper(last.kind) + '\\u0021' // why    => JOB!
        date(app.at).Add(2 * duration('1m')).Sub(date(app.at)).Minutes() => 2
        date(app.at) - duration('1h') < date(app.at)                    => true
        """)
    void evaluates(String source, String expected) {
        assertThat(Values.print(Expression.parse(source).evaluate(VARIABLES))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '~', textBlock = """
        app.name ==            => ends too early
        app.name = 'web'       => unexpected =
        'open                  => unexpected '
        system('ls')           => unknown function system
        [1 2]                  => unexpected 2
        """)
    void refusesBadSyntax(String source, String cause) {
        assertThatThrownBy(() -> Expression.parse(source)).hasMessageContaining(cause);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "app.missing.deeper",
                "app.name.getClass()",
                "app.name and true",
                "app.items[7]",
                "app.name > 1",
                "1 % 0"
            })
    void failsAsAProblemAtRunTime(String source) {
        Expression expression = Expression.parse(source);

        assertThatThrownBy(() -> expression.evaluate(VARIABLES)).isInstanceOf(ProblemException.class);
    }

    @Test
    void isBoundedInDepthStepsAndSize() {
        assertThatThrownBy(() -> Expression.parse("(".repeat(4000))).hasMessageContaining("levels deep");
        assertThatThrownBy(() -> Expression.parse("all([1,2,3,4], ".repeat(30) + "true" + ")".repeat(30))
                        .evaluate(VARIABLES))
                .hasMessageContaining("items");
        assertThatThrownBy(() -> Expression.parse("let s = 'x';" + "let s = s + s;".repeat(40) + "s")
                        .evaluate(VARIABLES))
                .hasMessageContaining("characters");
    }
}
