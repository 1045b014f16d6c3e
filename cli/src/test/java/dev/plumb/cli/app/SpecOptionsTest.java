package dev.plumb.cli.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plumb.api.json.Json;
import dev.plumb.api.yaml.Yaml;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class SpecOptionsTest {
    @ParameterizedTest(name = "{1}")
    @CsvSource(delimiter = '|', textBlock = """
            {} | --repo r --directory-recurse | {source: {repoURL: r, directory: {recurse: true}}}
            {source: {path: a, future: b}} | --path= | {source: {future: b}}
            {destination: {server: s}} | --dest-name prod | {destination: {name: prod}}
            {} | --self-heal --sync-policy auto | {syncPolicy: {automated: {selfHeal: true}}}
            {syncPolicy: {automated: {prune: true}}} | --auto-prune=false | {syncPolicy: {automated: {prune: false}}}
            {syncPolicy: {automated: {}}} | --sync-policy none | {syncPolicy: {}}
            {syncPolicy: {syncOptions: [A=1, B=1]}} | --sync-option !A=1 --sync-option B=2 | {syncPolicy: {syncOptions: [B=2]}}
            {source: {helm: {parameters: [{name: a, value: x}]}}} | -p a=b=c | {source: {helm: {parameters: [{name: a, value: b=c}]}}}
            {source: {kustomize: {images: ["h:5/a:1", "h:5/b:1"]}}} | --kustomize-image h:5/b=c:2 | {source: {kustomize: {images: ["h:5/a:1", "h:5/b=c:2"]}}}
            {sources: [{name: a}, {name: b}]} | --source-name b --revision v2 | {sources: [{name: a}, {name: b, targetRevision: v2}]}
            """)
    void eachOptionChangesItsOwnFieldAlone(String before, String line, String after) {
        assertThat(edit(before, line)).isEqualTo(Yaml.read(after, "after"));
    }

    @Test
    void oneOfSeveralSourcesMustBeChosen() {
        assertThatThrownBy(() -> edit("{sources: [{name: a}, {name: b}]}", "--revision v2"))
                .hasMessageContaining("--source-position");
    }

    private static JsonNode edit(String spec, String line) {
        var options = new SpecOptions();
        new CommandLine(options).parseArgs(line.split(" "));
        ObjectNode application = Json.object().set("spec", Yaml.read(spec, "before"));
        options.applyTo(application);
        return application.path("spec");
    }
}
