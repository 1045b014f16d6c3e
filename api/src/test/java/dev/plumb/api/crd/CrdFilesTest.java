package dev.plumb.api.crd;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.json.Json;
import dev.plumb.api.yaml.Yaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CrdFilesTest {
    private static final String REGENERATE = "PLUMB_WRITE_CRDS=1 mvn -pl api test -Dtest=CrdFilesTest";
    private static final Path ROOT = Files.isDirectory(Path.of("api")) ? Path.of("") : Path.of("..");

    static List<String> definitions() throws IOException {
        try (Stream<Path> files = Files.list(ROOT.resolve("api/src/main/java/dev/plumb/api/crd"))) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith("Crd.java"))
                    .map(name -> name.replace(".java", ""))
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("definitions")
    void theFileSaysWhatTheModelSays(String className) throws Exception {
        var definition = Class.forName("dev.plumb.api.crd." + className)
                .asSubclass(CrdDefinition.class)
                .getDeclaredConstructor()
                .newInstance();
        Path file = ROOT.resolve("manifests/crds").resolve(definition.fileName());
        if (System.getenv("PLUMB_WRITE_CRDS") != null) {
            Files.createDirectories(file.getParent());
            Files.writeString(
                    file,
                    "# Generated from " + className + ".java by: " + REGENERATE + "\n"
                            + Yaml.write(definition.manifest()));
        }

        assertThat(Json.same(Yaml.read(Files.readString(file), file.toString()), definition.manifest()))
                .as("%s is current (rewrite it with: %s)", file, REGENERATE)
                .isTrue();
    }
}
