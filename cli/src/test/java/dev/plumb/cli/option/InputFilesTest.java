package dev.plumb.cli.option;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.model.Application;
import dev.plumb.api.model.ObjectMeta;
import dev.plumb.cli.terminal.Terminal;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InputFilesTest {
    private static final String APP = """
            apiVersion: argoproj.io/v1alpha1
            kind: Application
            metadata: {name: shop}
            spec:
              source: {repoURL: repo, path: größe, directory: {recurse: false}}
              destination: {name: in-cluster, namespace: ""}
              syncPolicy: {automated: {}, syncOptions: []}
            """;

    @TempDir
    Path folder;

    private final StringWriter err = new StringWriter();

    private List<Application> read(byte[] bytes) throws IOException {
        Path file = Files.write(folder.resolve("app.yaml"), bytes);
        return InputFiles.objects(
                        file, ApiType.APPLICATION, Application.class, Terminal.of(new StringWriter(), err, Map.of()))
                .stream()
                .map(found -> Application.of(found.object()))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void readsAFileAsWindowsSavesIt(String charset) throws IOException {
        byte[] bytes = ("\uFEFF---\n" + APP + "---\n").replace("\n", "\r\n").getBytes(Charset.forName(charset));
        assertThat(read(bytes))
                .singleElement()
                .satisfies(app -> assertThat(app.spec().source().path()).isEqualTo("größe"));
    }

    @Test
    void takesApplicationsFromListsAndWarnsOfAnythingElse() throws IOException {
        String list = "kind: List\nitems:\n-\n" + APP.replace("shop", "bank").indent(2);
        assertThat(read((APP + "---\nkind: ConfigMap\n---\n" + list).getBytes(UTF_8)))
                .extracting(Application::name)
                .containsExactly("shop", "bank");
        assertThat(err.toString()).contains("app.yaml:9 is not an Application");
    }

    @Test
    void dropsTheStatusOfAnExportedApplication() throws IOException {
        assertThat(read((APP + "status: {sync: {status: Synced}}").getBytes(UTF_8))
                        .get(0)
                        .status()
                        .sync()
                        .status())
                .isNull();
    }

    @Test
    void dropsTheOwnerAndTheStateOfAnExportedApplication() throws IOException {
        String exported = APP.replace(
                "{name: shop}",
                "{name: shop, ownerReferences: [{kind: ApplicationSet, name: gone, uid: u}], annotations: {state.plumb.dev/release: old, team: a}}");
        ObjectMeta metadata = read(exported.getBytes(UTF_8)).get(0).metadata();
        assertThat(metadata.ownerReferences()).isEmpty();
        assertThat(metadata.annotations()).containsOnlyKeys("team");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            path: größe       | targetRevison: prod | app.yaml:1: spec.source.targetRevison is not a known field
            path: größe       | targetRevision: 1.10 | spec.source.targetRevision must be a string
            name: shop        | namespace: shop     | metadata.name is missing
            kind: Application | kind: AppProject    | app.yaml:1 is not an Application
            """)
    void refusesWhatItWouldMisread(String from, String to, String message) {
        assertThatThrownBy(() -> read(APP.replace(from, to).getBytes(UTF_8))).hasMessageContaining(message);
    }
}
