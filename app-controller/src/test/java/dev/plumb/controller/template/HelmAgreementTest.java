package dev.plumb.controller.template;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.yaml.Yaml;
import dev.plumb.sandbox.program.Program;
import dev.plumb.sandbox.program.Programs;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Helm runs real Go templates with Sprig, with {@code missingkey=zero}, and blanks {@code <no value>}. */
class HelmAgreementTest {
    private static final String DATA = """
            {"s": "Hello, wide World", "e": "", "u": "héllo wörld 世界", "n": 3, "big": 1000000, "f": 2.5, "t": true,
             "no": false, "nil": null, "l": ["b", "a", "c", "a"], "mixed": [1, "x", null, true, [2], {"k": "v"}],
             "none": [], "m": {"b": 2, "a": "one", "in": {"x": "y", "z": [1, 2]}}, "my-key": "<a href='x'>&\\"\\n"}
            """;

    @TempDir
    Path chart;

    @Test
    void theLanguageAndEveryFunctionGiveWhatHelmGives() throws Exception {
        assertAgreement(lines("agreed.txt"));
    }

    @Test
    void generatedTemplatesGiveWhatHelmGives() throws Exception {
        RandomTemplates generator = new RandomTemplates(new Random(5));
        assertAgreement(Stream.generate(generator::next).limit(1500).toList());
    }

    @Test
    void whatHelmRefusesIsRefused() throws Exception {
        for (String template : lines("refused.txt")) {
            assertThat(helm(List.of(template))).as(template).startsWith("Error:");
            assertThatThrownBy(() -> ours(template), template.replace("%", "%%"))
                    .isInstanceOf(ProblemException.class);
        }
    }

    private void assertAgreement(List<String> templates) throws Exception {
        String output = helm(templates);
        assertThat(output).doesNotStartWith("Error:");
        JsonNode results = Yaml.read(output, "helm's output").path("results");
        assertThat(results.size()).isEqualTo(templates.size());
        List<String> disagreements = new ArrayList<>();
        for (int i = 0; i < templates.size(); i++) {
            String expected = new String(Base64.getDecoder().decode(Json.text(results.path(i))), UTF_8);
            String actual;
            try {
                actual = ours(templates.get(i));
            } catch (ProblemException e) {
                actual = e.getMessage();
            }
            if (!actual.equals(expected)) {
                disagreements.add("\n" + templates.get(i) + "\n  helm: " + expected + "\n  ours: " + actual);
            }
        }
        disagreements.sort(Comparator.comparing(String::length));
        assertThat(disagreements.stream().limit(30)).isEmpty();
    }

    private static String ours(String template) {
        return GoTemplate.parse("case", template, GoTemplate.Options.DEFAULT.withOption("missingkey=zero"))
                .render(Values.of(Json.parse(DATA)))
                .replace("<no value>", "");
    }

    private String helm(List<String> templates) throws Exception {
        Files.writeString(chart.resolve("Chart.yaml"), "{apiVersion: v2, name: cases, version: 1.0.0}");
        Files.writeString(
                chart.resolve("values.yaml"), Yaml.write(Binder.tree(Map.of("data", DATA, "cases", templates))));
        Files.writeString(Files.createDirectories(chart.resolve("templates")).resolve("results.yaml"), """
                results:
                {{- range .Values.cases }}
                - {{ tpl . (mustFromJson $.Values.data) | b64enc | quote }}
                {{- end }}
                """);
        ProcessBuilder command =
                new ProcessBuilder(Programs.find(Program.HELM).toString(), "template", chart.toString());
        command.environment().clear();
        command.environment().putAll(Map.of("TZ", "UTC", "HOME", chart.toString()));
        Process helm = command.redirectErrorStream(true).start();
        String output = new String(helm.getInputStream().readAllBytes(), UTF_8);
        helm.waitFor();
        return output;
    }

    /** One template a line, in which ¶ stands for a line break. */
    private static List<String> lines(String resource) throws IOException {
        try (InputStream in = HelmAgreementTest.class.getResourceAsStream(resource)) {
            return new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .map(line -> line.replace('¶', '\n'))
                    .toList();
        }
    }
}
