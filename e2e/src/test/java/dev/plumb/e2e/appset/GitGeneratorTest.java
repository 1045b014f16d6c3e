package dev.plumb.e2e.appset;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.e2e.Lab;
import dev.plumb.e2e.Ran;
import dev.plumb.sandbox.git.GitRepo;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Runs {@code plumb appset generate} on real repositories, with no cluster. */
class GitGeneratorTest {
    private static GitRepo repo;

    @TempDir
    Path folder;

    @BeforeAll
    static void commit() {
        repo = Lab.shared().git().repo("git-generator");
        repo.commit(Map.of(
                "apps/Cart_1/config.json",
                        "\uFEFF{\"team\": {\"name\": \"a\"},\r\n \"size\": 1000000, \"path\": \"own\"}",
                "apps/search/deep/config.json", "[{\"id\": \"x\", \"zones\": [\"z1\"]}, {\"id\": \"z\"}]",
                "apps/.hidden/a.txt", "",
                "apps/old/config.json", "",
                "utf16.yaml", "id: root".getBytes(StandardCharsets.UTF_16),
                "broken/config.yaml", "a: [b"));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            directories: [{path: apps/old, exclude: true}, {path: 'apps/*'}] | {{path}} {{path.basename}} {{path[0]}} | apps/Cart_1 Cart_1 apps;apps/search search apps
            directories: [{path: '*/*/**'}], files: [{path: '*'}], pathParamPrefix: p | {{.p.path.path}} {{index .p.path.segments 1}} | apps/search/deep search
            files: [{path: 'apps/C*.json'}] | {{team.name}} {{size}} {{path}} {{path.filename}} | a 1e+06 apps/Cart_1 config.json
            files: [{path: 'apps/*/config.json'}, {path: 'apps/Cart_1', exclude: true}] | {{.path.basename}} {{.id}} {{.zones}} | deep x [z1];deep z <no value>;old <no value> <no value>
            files: [{path: ./utf16.yaml}], values: {v: '{{id}}!'} | {{path}} {{values.v}} | . root!
            """)
    void parametersComeFromPathsAndFiles(String fields, String text, String expected) throws IOException {
        assertThat(generate(fields, text).succeeded().json().findValuesAsString("out").stream()
                        .sorted()
                        .collect(Collectors.joining(";")))
                .isEqualTo(expected);
    }

    @Test
    void oneBrokenFileOrPatternFailsTheGenerator() throws IOException {
        assertThat(generate("files: [{path: '*config*'}]", "").exited(2).err())
                .contains("set.yaml:1", "broken/config.yaml");
        assertThat(generate("directories: [{path: 'apps/[a'}]", "").exited(2).err())
                .contains("not a valid path pattern");
    }

    @Test
    void theExamplesGenerateWhatTheyPromise() throws IOException {
        Path examples = Lab.home().resolve("examples/applicationsets");
        JsonNode environments = run(Files.readString(examples.resolve("environments.yaml")))
                .succeeded()
                .json();
        assertThat(environments.findValuesAsString("path")).hasSize(4).allSatisfy(path -> assertThat(
                        Lab.home().resolve(path).resolve("kustomization.yaml"))
                .exists());

        GitRepo copy = Lab.shared().git().repo("git-generator-examples");
        for (String app : List.of("cart", "search")) {
            copy.commit(
                    "examples/applicationsets/apps/" + app + "/webservice.yaml",
                    Files.readString(examples.resolve("apps/" + app + "/webservice.yaml")));
        }
        String directories = Files.readString(examples.resolve("directories.yaml"))
                .replaceAll("repoURL: .*", "repoURL: " + copy.url());
        assertThat(run(directories).succeeded().json().findValuesAsString("name"))
                .containsExactly("cart", "search");
    }

    private Ran generate(String fields, String text) throws IOException {
        boolean go = text.contains("{{.");
        return run("""
                apiVersion: argoproj.io/v1alpha1
                kind: ApplicationSet
                metadata: {name: shop}
                spec:
                  goTemplate: %s
                  generators: [{git: {repoURL: "%s", revision: HEAD, %s}}]
                  template:
                    metadata: {name: '%s', annotations: {out: '%s'}}
                    spec: {project: default, destination: {name: in-cluster}}
                """.formatted(
                go,
                repo.url(),
                fields,
                go ? "a{{toJson . | adler32sum}}" : fields.contains("utf16") ? "a" : "{{path.basenameNormalized}}",
                text));
    }

    private Ran run(String set) throws IOException {
        Path file = Files.writeString(folder.resolve("set.yaml"), set);
        return Ran.plumb(
                Map.of(
                        "HOME",
                        folder.toString(),
                        "KUBECONFIG",
                        folder.resolve("absent").toString()),
                List.of("appset", "generate", "-f", file.toString(), "-o", "json"));
    }
}
