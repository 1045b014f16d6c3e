package dev.plumb.controller.template;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GoTemplateTest {
    private static final GoTemplate.Options DEFAULT = GoTemplate.Options.DEFAULT;

    @ParameterizedTest(name = "{1} under {0}")
    @CsvSource(delimiter = ';', textBlock = """
            default; {{.absent}} {{.absent.deeper}}; <no value> <no value>
            default; [{{index .labels "absent"}}] {{.labels.absent}}; [] <no value>
            zero;    [{{.labels.absent}}] {{.absent}}; [] <no value>
            error;   {{index . "absent" | default "d"}}; d
            """)
    void missingKeysReadAsInGo(String mode, String template, String expected) {
        var data = Map.of("labels", Values.stringMap(Map.of("a", "b")));
        assertThat(GoTemplate.parse("t", template, DEFAULT.withOption("missingkey=" + mode))
                        .render(data))
                .isEqualTo(expected);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            {{if false}}{{shout .a}}{{end}}; line 1: function "shout" is not defined
            {{env "HOME"}}; function "env" is not defined
            {{expandenv "$HOME"}}; function "expandenv" is not defined
            {{getHostByName "localhost"}}; function "getHostByName" is not defined
            {{.absent}}; map has no entry for key "absent"
            {{.my-key}}; index . "my-key"
            {{$x}}; variable $x is not defined
            {{if .a}}; an {{end}} is missing
            {{end}}; unexpected end
            {{.a; not closed
            {{}}; a value is missing
            {{break}}; outside any {{range}}
            {{upper 1}}; upper: argument 1 must be of type string, but is int
            {{fail "no region"}}; fail: no region
            {{regexMatch "(" "a"}}; is not a regular expression
            {{(toDate "2006" "2020").AddDate 2000000000 0 0}}; AddDate
            """)
    void anErrorNamesTheTemplateAndTheCause(String template, String expected) {
        assertThatThrownBy(() -> GoTemplate.parse("spec.name", template, DEFAULT.withOption("missingkey=error"))
                        .render(Map.of("a", 1L)))
                .isInstanceOf(ProblemException.class)
                .hasMessageStartingWith("spec.name: line 1: ")
                .hasMessageContaining(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{{range 9000000000000}}{{end}}",
                "{{range 9000000}}{{repeat 9999 \"x\"}}{{end}}",
                "{{repeat 2000000000 \"xx\"}}",
                "{{until 2000000000}}",
                "{{printf \"%*d\" 2000000000 1}}",
                "{{$s := \"x\"}}{{range 99}}{{$s = cat $s $s}}{{end}}",
                "{{$l := list}}{{range 99}}{{$l = list $l $l}}{{end}}{{toJson $l}}",
                "{{$l := list}}{{range 999}}{{$l = append $l (repeat 4000000 \"x\")}}{{end}}",
                "{{$d := dict}}{{$_ := set $d \"me\" $d}}{{$d}}",
                "{{define \"t\"}}{{template \"t\"}}{{end}}{{template \"t\"}}",
                "{{regexMatch \"((a{1000}){1000}){1000}\" \"a\"}}",
            })
    void aRunawayTemplateStopsAtALimit(String template) {
        var options = new GoTemplate.Options(Map.of(), GoTemplate.MissingKey.INVALID, Duration.ofMillis(200));
        assertThatThrownBy(() -> GoTemplate.parse("t", template, options).render(null))
                .isInstanceOfSatisfying(
                        ProblemException.class, e -> assertThat(e.reason()).isEqualTo(Reason.LIMIT_EXCEEDED));
    }

    @Test
    void callersAddFunctionsByNameAndAsValues() {
        TemplateFunction twice =
                TemplateFunction.taking(1, arguments -> arguments.text(0).repeat(2));
        var template = GoTemplate.parse(
                "t", "{{twice \"a\"}} {{call .repo.Twice \"b\"}}", DEFAULT.withFunctions(Map.of("twice", twice)));
        assertThat(template.render(Map.of("repo", Map.of("Twice", twice)))).isEqualTo("aa bb");
    }

    @Test
    void aRenderLeavesItsDataUnchanged() {
        Map<String, Object> data = new HashMap<>(Map.of("a", "1"));
        assertThat(GoTemplate.parse("t", "{{$_ := set . \"a\" \"2\"}}{{.a}}", DEFAULT)
                        .render(data))
                .isEqualTo("2");
        assertThat(data).containsEntry("a", "1");
    }

    @Test
    void randomFunctionsKeepToTheirAlphabets() {
        String template =
                "{{randAlpha 9}} {{randNumeric 4}} {{randAlphaNum 3}} {{randInt 5 6}} {{shuffle \"aab\"}} {{uuidv4}}";
        assertThat(GoTemplate.parse("t", template, DEFAULT).render(null))
                .matches("[a-zA-Z]{9} \\d{4} \\w{3} 5 (aab|aba|baa) [-0-9a-f]{36}");
    }
}
