package dev.plumb.e2e.install;

import dev.plumb.e2e.Doc;
import dev.plumb.e2e.Lab;
import dev.plumb.e2e.Ran;
import dev.plumb.sandbox.git.GitFile;
import dev.plumb.sandbox.process.Folders;
import dev.plumb.sandbox.program.Program;
import dev.plumb.sandbox.program.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs the real Helm on charts/plumb, for a release named plumb. */
record Chart(Path scratch, Path kubeconfig, String namespace) {
    static final Path FOLDER = Lab.home().resolve("charts/plumb");

    /** With no cluster, so it can only render. */
    static Chart offline(Path scratch) {
        return new Chart(scratch, scratch.resolve("no-kubeconfig"), "argocd");
    }

    /** The values, given as YAML, with the image that manifests/ names unless they name another. */
    static Doc values(String yaml) {
        return Doc.yaml("image: {repository: plumb}").with(yaml);
    }

    List<Doc> render(Doc values) {
        return Doc.parseAll(run("template", values).succeeded().out());
    }

    /** Runs {@code template}, {@code install} or {@code upgrade}. */
    Ran run(String verb, Doc values) {
        Path file = Folders.writePrivate(scratch.resolve("values.yaml"), values.toString());
        return helm(verb, "plumb", FOLDER.toString(), "--values", file.toString());
    }

    Ran helm(String... arguments) {
        var command = new ArrayList<>(List.of(Programs.find(Program.HELM).toString(), "--namespace", namespace));
        command.addAll(List.of(arguments));
        return Ran.process(command, Map.of("KUBECONFIG", kubeconfig.toString(), "HOME", scratch.toString()));
    }

    /** The chart and the folder that it links to, for committing to a repository. */
    static Map<String, Object> files() throws IOException {
        Map<String, Object> files = new HashMap<>();
        for (String folder : List.of("charts", "manifests")) {
            try (Stream<Path> paths = Files.walk(Lab.home().resolve(folder))) {
                for (Path path : paths.toList()) {
                    String name = Lab.home().relativize(path).toString();
                    if (Files.isSymbolicLink(path)) {
                        files.put(
                                name,
                                GitFile.symlink(Files.readSymbolicLink(path).toString()));
                    } else if (Files.isRegularFile(path)) {
                        files.put(name, Files.readString(path));
                    }
                }
            }
        }
        return files;
    }
}
