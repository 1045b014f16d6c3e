package dev.plumb.repo;

import static dev.plumb.repo.Rig.chartFile;
import static dev.plumb.repo.Rig.configMap;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.config.Installation;
import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.model.Source;
import dev.plumb.api.problem.Problem;
import dev.plumb.api.source.Capabilities;
import dev.plumb.api.source.Freshness;
import dev.plumb.api.source.RenderRequest;
import dev.plumb.api.source.Rendered;
import dev.plumb.repo.render.RenderSettings;
import dev.plumb.sandbox.program.Program;
import dev.plumb.sandbox.program.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LimitsTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @AutoClose
    private final WebFolder web = new WebFolder();

    LimitsTest() throws IOException {}

    /** Renders all its sources at once and prints what came of each. Running out of memory would end it. */
    static final class UnderCap {
        public static void main(String[] arguments) {
            Installation installation = Installation.of("argocd", List.of());
            Path programs = Path.of(arguments[1]);
            try (var server = RepoServer.open(RepoServer.Options.of(Path.of(arguments[0]))
                    .withPrograms(name -> Optional.of(programs.resolve(name))))) {
                Stream.of(arguments)
                        .skip(2)
                        .map(source -> new RenderRequest(
                                new ObjectName("argocd", "app"),
                                "default",
                                "web",
                                List.of(Binder.read(Json.parse(source), Source.class)),
                                List.of(),
                                () -> Capabilities.NONE,
                                installation,
                                Freshness.ANY))
                        .map(request -> server.render(request)
                                .handle((rendered, failure) -> failure == null
                                        ? rendered.manifests().size() + " objects"
                                        : Problem.of(failure).text()))
                        .toList()
                        .forEach(outcome -> System.out.println(outcome.join()));
            }
        }
    }

    @Test
    void everyLimitIsMetBeforeASmallHeapRunsOut() throws Exception {
        StringBuilder doubling = new StringBuilder(configMap("a") + "a0: &a0 {a: b}\n");
        IntStream.range(1, 50).forEach(i -> doubling.append("a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1)));
        String megabyte =
                configMap("a", "{a: &a " + "x".repeat(10_000) + ", b: [" + "*a,".repeat(100) + "]}") + "---\n";
        rig.repo.commit(Map.of(
                "aliases/a.yaml", doubling.toString(),
                "total/a.yaml", megabyte.repeat(200),
                "file/a.yaml", new byte[60_000_000],
                "values/a.yaml", configMap("a", "[" + "{a: b},".repeat(600_000) + "]"),
                "depth/a.yaml", configMap("a", "[".repeat(100_000)),
                "objects/a.yaml", (configMap("a") + "---\n").repeat(20_001),
                "output/Chart.yaml", chartFile("a", "1.0.0"),
                "output/templates/a.yaml", configMap("a", "{}\n# {{ repeat 17000000 \"x\" }}"),
                "fits/a.yaml",
                        configMap("a", "{a: " + "x".repeat(5_000_000) + "}").replace("\n", "\r\n")));
        web.putIndex("web.tgz");
        web.files.put("/web.tgz", Tarball.bomb("web/padding", 2_000));
        Map<String, String> expected = new LinkedHashMap<>();
        expected.put(web.chartSource(""), RenderSettings.CHART_SIZE);
        expected.put("{path: output, helm: {valueFiles: [../../outside.yaml]}}", "leads outside the repository");
        expected.put("path: aliases", "plumb.manifests.max.values");
        expected.put("path: total", "plumb.manifests.max.size");
        expected.put("path: file", "plumb.manifests.max.file.size");
        expected.put("path: values", "plumb.manifests.max.values");
        expected.put("path: depth", "plumb.manifests.max.depth");
        expected.put("path: objects", "plumb.manifests.max.objects");
        expected.put("path: output", "plumb.manifests.max.size");
        expected.put("path: fits", "1 objects");

        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx64m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:+ExitOnOutOfMemoryError",
                "-cp",
                System.getProperty("java.class.path"),
                UnderCap.class.getName(),
                rig.folder.resolve("capped").toString(),
                Programs.find(Program.HELM).getParent().toString()));
        expected.keySet().forEach(source -> command.add(Json.compact(Binder.write(rig.source(source)))));
        Process process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        List<String> outcomes = new String(process.getInputStream().readAllBytes(), UTF_8)
                .lines()
                .toList();

        assertThat(process.waitFor()).as("%s", outcomes).isZero();
        assertThat(outcomes).zipSatisfy(expected.values(), (outcome, sign) -> assertThat(outcome)
                .contains(sign));
    }

    @Test
    void limitsAreSettings() {
        rig.repo.commit(Map.of("a.yaml", configMap("a"), "b.yaml", configMap("b")));
        for (String key : List.of(
                RenderSettings.DIRECTORY_SIZE, RenderSettings.OBJECTS, RenderSettings.SIZE, RenderSettings.FILE_SIZE)) {
            rig.parameter(key, "1");
            rig.failure("path: .").contains(key);
            rig.parameter(key, "0");
            assertThat(rig.names("path: .")).containsExactly("a", "b");
        }

        web.putIndex("web.tgz");
        web.files.put("/web.tgz", Tarball.of(Map.of("web/padding", " ".repeat(2_000_000))));
        rig.parameter(RenderSettings.CHART_SIZE, "1Mi");
        rig.failure(web.chartSource("")).contains("1048576 bytes", RenderSettings.CHART_SIZE);
        rig.parameter(RenderSettings.SIZE, "lots");
        rig.failure("path: .").contains(RenderSettings.SIZE, "is not a size");
    }

    @Test
    void aToolThatOverrunsIsEnded() throws IOException {
        Path pid = rig.folder.resolve("pid");
        standInForKustomize("echo $$ > '" + pid + "'; exec /bin/sleep 60");
        rig.parameter(RenderSettings.TIMEOUT, "1s");
        rig.failure("path: .").contains("did not finish within 1s", RenderSettings.TIMEOUT);
        assertThat(ProcessHandle.of(Long.parseLong(Files.readString(pid).strip())))
                .isEmpty();
        try (Stream<Path> left = Files.walk(rig.folder.resolve("work/render"))) {
            assertThat(left.filter(Files::isRegularFile)).isEmpty();
        }
    }

    @Test
    void aToolInheritsNoEnvironment() throws IOException {
        standInForKustomize("/usr/bin/env >&2; exit 1");
        rig.failure("path: .")
                .contains("PATH=")
                .doesNotContain("PATH=/")
                .doesNotContain("HOME=" + System.getProperty("user.home") + " ");
    }

    @Test
    void noMoreToolsRunAtOnceThanTheOperatorAllows() throws IOException {
        Path busy = rig.folder.resolve("busy");
        standInForKustomize("/bin/mkdir '" + busy + "' && /bin/sleep 0.05 && /bin/rmdir '" + busy + "'");
        rig.parameter("reposerver.parallelism.limit", "1");
        List<CompletableFuture<Rendered>> renders = IntStream.range(0, 6)
                .mapToObj(i -> rig.server.render(
                        rig.request("app" + i, Freshness.ANY, "{path: ., kustomize: {namePrefix: p" + i + "}}")))
                .toList();
        assertThat(renders).allSatisfy(render -> assertThat(render).succeedsWithin(Duration.ofSeconds(20)));
    }

    private void standInForKustomize(String script) throws IOException {
        rig.repo.commit("kustomization.yaml", "resources: []");
        Path program = Files.writeString(rig.folder.resolve("kustomize"), "#!/bin/sh\n" + script + "\n");
        Files.setPosixFilePermissions(program, PosixFilePermissions.fromString("rwx------"));
    }
}
