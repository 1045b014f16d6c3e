package dev.plumb.api.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plumb.api.json.Json;
import dev.plumb.api.problem.ProblemException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.node.ObjectNode;

class YamlTest {
    // The right-hand sides are what kubectl 1.34 prints for the same input.
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
        [y, N, on, Off, yES, "no"]                     => [true,false,true,false,"yES","no"]
        [~, Null, nULL]                                => [null,null,"nULL"]
        [0440, 0o17, 08, 0x1F, -0b11, 1_000, +1, 0_7]  => [288,15,8,31,-3,1000,1,7]
        [1e3, 1.0, 1., .5, 1.10, -0.0, 1e999, _1]      => [1000,1,1,0.5,1.1,0,"1e999","_1"]
        [1:30, 2001-01-01, 1.2.3, =, <<]               => ["1:30","2001-01-01","1.2.3","=","<<"]
        [9223372036854775807, 99999999999999999999]    => [9223372036854775807,1.0E20]
        {1: a, y: b, 0x10: c, 1.5: d, 1e10: e}         => {"1":"a","true":"b","16":"c","1.5":"d","1e+10":"e"}
        {a: 1, a: 2}                                   => {"a":2}
        [&b {a: 1, c: 1}, {a: 2, <<: *b, c: 3}]        => [{"a":1,"c":1},{"a":1,"c":3}]
        {<<: [{a: 1}, {a: 2, b: 2}]}                   => {"a":1,"b":2}
        {"<<": {a: 1}}                                 => {"<<":{"a":1}}
        [!!binary aGk=, !!str 1, !!int "1", !foo 1]    => ["hi","1",1,"1"]
        !!javax.script.ScriptEngineManager {a: 1}      => {"a":1}
        """)
    void readsValuesAsKubectlDoes(String yaml, String json) {
        assertThat(Json.compact(Yaml.read(yaml, "test"))).isEqualTo(json);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void anyEncodingReadsLikeTheCleanFile(String encoding) {
        String text =
                "---\r\n# note\r\n---  \r\ncity: 東京😀  \r\ntext: |\r\n  a\r\n  b\r\n---# next\r\n\uFEFFb: |\r\n  end";
        for (String mark : List.of("", "\uFEFF")) {
            assertThat(Yaml.readAll((mark + text).getBytes(Charset.forName(encoding)), "a.yaml"))
                    .containsExactly(
                            new Yaml.Document(Json.object().put("city", "東京😀").put("text", "a\nb\n"), 4),
                            new Yaml.Document(Json.object().put("b", "end\n"), 9));
        }
    }

    @Test
    void tabsMaySeparateTokens() {
        assertThat(Json.compact(Yaml.read("v:\t1\t# c\nw:\t[a,\n\tb]\t\nx: a\tb\t\nz: \"q\"\t\n", "test")))
                .isEqualTo("{\"v\":1,\"w\":[\"a\",\"b\"],\"x\":\"a\\tb\",\"z\":\"q\"}");
    }

    @Test
    void readsRunsOfJsonAndFlowYaml() {
        assertThat(values("{\n\t\"a\": \"\\/\\ud83d\\ude00\"}\n{\"b\": 1.0}"))
                .containsExactly("{\"a\":\"/😀\"}", "{\"b\":1}");
        assertThat(values("{\"a\": 1}\n---\n{b: 2}")).containsExactly("{\"a\":1}", "{\"b\":2}");
    }

    @Test
    void undecodableBytesAreAnErrorOnlyInAValue() {
        assertThat(Yaml.readAll("# café\na: 1".getBytes(StandardCharsets.ISO_8859_1), "a.yaml"))
                .hasSize(1);
        assertThatThrownBy(() -> Yaml.readAll("a: 1\nb: café".getBytes(StandardCharsets.ISO_8859_1), "a.yaml"))
                .hasMessageContainingAll("a.yaml:2", "UTF-8");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "b: \"hunter2",
                "b: [hunter2",
                "b: *hunter2",
                "b: hunter2: c",
                "\tb: hunter2",
                "b: @hunter2",
                "b: \"\\hunter2\"",
                "b: !!int hunter2",
                "b: hunter2\u0000",
                "b: {{ hunter2 }}",
                "b: .inf",
                "~: hunter2",
                "b: &hunter2 [*hunter2]",
                "b: \"\\UFFFFFFFF\"",
                "b: !hunter2!x y",
                "b: |hunter2",
                "hunter2"
            })
    void errorsNameTheLineAndNeverTheInput(String line) {
        assertThatThrownBy(() -> values("a: \"1\"\n" + line + "\n"))
                .isInstanceOf(ProblemException.class)
                .hasMessageStartingWith("a.yaml:2: ")
                .hasMessageNotContaining("unter2")
                .hasNoCause();
    }

    @Test
    void limitsCountWhatAliasesExpandTo() {
        StringBuilder bomb = new StringBuilder("a0: &a0 [x, x]\n");
        for (int i = 1; i < 40; i++) {
            bomb.append("a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1));
        }
        assertThatThrownBy(() -> values(bomb.toString())).hasMessageContaining("plumb.manifests.max.values");
        assertThatThrownBy(() -> values("a: &a " + "x".repeat(1_000_000) + "\nb: [" + "*a,".repeat(101) + "]"))
                .hasMessageContaining("plumb.manifests.max.file.size");
        assertThatThrownBy(() ->
                        values(("---\na: &a " + "x".repeat(100_000) + "\nb: [" + "*a,".repeat(400) + "]\n").repeat(3)))
                .hasMessageContaining("plumb.manifests.max.size");
        assertThatThrownBy(() -> values("[".repeat(100_000))).hasMessageContaining("plumb.manifests.max.depth");
        assertThatThrownBy(() -> values("{\"a\":".repeat(300) + 1 + "}".repeat(300)))
                .hasMessageContaining("plumb.manifests.max.depth");
    }

    @Test
    void findsTheLineOfAField() {
        byte[] bytes = "a: {b: 1}\n---\nb: 1\na:\n- b: 1\n- c: 1\n  b: 2\n".getBytes(UTF_8);
        Yaml.Document second = Yaml.readAll(bytes, "a.yaml").get(1);
        assertThat(Yaml.lineOf(FileText.decode(bytes), second, JsonPointer.compile("/a/1/b")))
                .isEqualTo(7);
        assertThat(Yaml.lineOf(FileText.decode(bytes), second, JsonPointer.compile("/a/9/b")))
                .isEqualTo(4);
    }

    @Test
    void writesBlocksAndLeavesLongLinesWhole() {
        String words = "word ".repeat(40) + "end";
        ObjectNode tree = Json.object()
                .put("long", words)
                .put("lines", "a\nb\n")
                .put("flag", "no")
                .put("day", "2030-01-31");
        tree.putArray("list").add(1).addObject();
        assertThat(Yaml.write(tree))
                .isEqualTo("long: " + words
                        + "\nlines: |\n  a\n  b\nflag: \"no\"\nday: \"2030-01-31\"\nlist:\n- 1\n- {}\n");
    }

    @Test
    void whatIsWrittenReadsBackTheSame() {
        List<String> pieces = List.of(
                "a", " ", "\n", "\t", "\r", ":", "#", "-", "---", "...", "'", "\"", "\\", "0", "1e3", ".", "y", "~",
                "<<", "{", "[", "*", "&", "!", "|", "%", "?", "é", "😀", "\u0085", "\u2028", "\uFEFF", "\u0000",
                "\u007f", "\u00a0");
        Random random = new Random(1);
        Supplier<String> text = () -> random.ints(random.nextInt(5), 0, pieces.size())
                .mapToObj(pieces::get)
                .collect(Collectors.joining());
        for (int i = 0; i < 5000; i++) {
            ObjectNode tree = Json.object().put("fraction", random.nextDouble() / 1e9);
            tree.putArray(text.get()).add(text.get()).addObject().put(text.get(), text.get());
            tree.put(text.get(), text.get());
            assertThat(values(Yaml.write(tree))).containsExactly(Json.compact(tree));
        }
    }

    private static List<String> values(String text) {
        return Yaml.readAll(text.getBytes(UTF_8), "a.yaml").stream()
                .map(document -> Json.compact(document.value()))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"a: 1\nb:\u00a02\nc: 3\n", "a:\n  b:\u00a02\n  c: 3\n", "a: [1]\n\u00a0 - 2\n"})
    void aPastedNoBreakSpaceIsNamed(String text) {
        assertThatThrownBy(() -> Yaml.read(text, "a.yaml")).hasMessageContainingAll("a.yaml:2: ", "no-break space");
    }

    @Test
    void halfASurrogatePairIsReplaced() {
        for (String text : List.of("{\"a\": \"\\ud83d1\\ud83d\\ude00\"}", "a: \"\\ud83d1\\ud83d\\ude00\"")) {
            assertThat(Json.text(Yaml.readAll(text.getBytes(UTF_8), "a").get(0).value(), "a"))
                    .isEqualTo("\uFFFD1😀");
        }
    }
}
