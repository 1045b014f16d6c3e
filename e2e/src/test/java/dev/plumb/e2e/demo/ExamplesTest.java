package dev.plumb.e2e.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.json.Binder;
import dev.plumb.api.model.AppProject;
import dev.plumb.api.project.ProjectValidation;
import dev.plumb.e2e.AppProbe;
import dev.plumb.e2e.Doc;
import dev.plumb.e2e.Docs;
import dev.plumb.e2e.Lab;
import dev.plumb.e2e.LabTest;
import dev.plumb.e2e.Probe;
import dev.plumb.e2e.Ran;
import dev.plumb.e2e.Scene;
import dev.plumb.sandbox.program.Program;
import dev.plumb.sandbox.program.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@LabTest
class ExamplesTest {
    private static final Path EXAMPLES = Lab.home().resolve("examples");
    private static final String PLACEHOLDER = "https://git.example.com/platform/plumb.git";

    @Test
    void theClusterAcceptsEveryExampleAndKnowsEachField(Scene scene) throws IOException {
        var objects = new ArrayList<Doc>();
        try (Stream<Path> paths = Files.walk(EXAMPLES)) {
            paths.sorted().forEach(path -> objects.addAll(objectsAt(path)));
        }
        assertThat(objects)
                .extracting(Doc::kind)
                .contains("Application", "AppProject", "ApplicationSet", "WebService", "Deployment");

        String stream = objects.stream()
                .map(object -> object.in(scene.name()).toString())
                .collect(Collectors.joining("---\n"));
        String accepted = scene.cluster()
                .kubectl(
                        "create",
                        "--dry-run=server",
                        "--validate=strict",
                        "-f",
                        scene.file("all.yaml", stream).toString());

        assertThat(accepted.lines()).hasSameSizeAs(objects);
    }

    @Test
    void theProductionApplicationSyncsInItsProjectAndLeavesScalingAlone(Scene scene) {
        scene.repo().commit("examples/shop/all.yaml", Doc.readAll(EXAMPLES.resolve("shop")));
        Doc project = example(scene, "projects/payments.yaml");
        ProjectValidation.require(Binder.read(project.get(), AppProject.class));
        // Without its window, so that the test passes at weekends too.
        scene.install(project.without("spec.syncWindows"));
        AppProbe app = scene.create(example(scene, "applications/production.yaml"))
                .synced()
                .healthy();

        Probe frontend = new Probe(scene.cluster(), "Deployment", "payments-prod", "frontend");
        frontend.set("spec.replicas", 5);
        app.synced(scene.push(Map.of("examples/shop/more.yaml", Docs.configMap("more"))));

        assertThat(frontend.text("spec.replicas")).isEqualTo("5");
    }

    private static Doc example(Scene scene, String path) {
        return Doc.yaml(Doc.readAll(EXAMPLES.resolve(path))
                .get(0)
                .toString()
                .replace(PLACEHOLDER, scene.repo().url()));
    }

    /** What a chart or kustomization renders, or what a file outside them holds. */
    private static List<Doc> objectsAt(Path path) {
        if (Files.exists(path.resolve("Chart.yaml"))) {
            return render(Program.HELM, "template", path);
        }
        if (Files.exists(path.resolve("kustomization.yaml"))) {
            return render(Program.KUSTOMIZE, "build", path);
        }
        boolean isInput = Stream.iterate(path, folder -> folder.startsWith(EXAMPLES), Path::getParent)
                .anyMatch(folder -> Files.exists(folder.resolve("Chart.yaml"))
                        || Files.exists(folder.resolve("kustomization.yaml")));
        return path.toString().endsWith(".yaml") && !isInput ? Doc.readAll(path) : List.of();
    }

    private static List<Doc> render(Program program, String verb, Path folder) {
        return Doc.parseAll(Ran.process(List.of(Programs.find(program).toString(), verb, folder.toString()), Map.of())
                .succeeded()
                .out());
    }
}
