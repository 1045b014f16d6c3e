package dev.plumb.repo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.plumb.api.source.Freshness;
import dev.plumb.api.source.Rendered;
import dev.plumb.repo.render.RenderSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What one Application's render may cost the others. */
class SharedMemoryTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void sourcesThatAreTooMuchTogetherAreRefusedBeforeTheHeapIsFull() throws Exception {
        Map<String, String> files = new HashMap<>(Map.of("small/a.yaml", Rig.configMap("a")));
        List<String> sources = new ArrayList<>();
        for (int i = 0; i < 16; i++) {
            files.put("d" + i + "/a.yaml", aliased("d" + i, 10));
            sources.add("{path: d" + i + ", repoURL: '" + rig.repo.url() + "'}");
        }
        rig.repo.commit(files);

        List<String> outcomes = SmallHeap.render(
                rig.folder.resolve("child"), sources.toString(), "[{path: small, repoURL: '" + rig.repo.url() + "'}]");

        assertThat(outcomes.get(0)).contains("together", RenderSettings.SIZE);
        assertThat(outcomes.get(1)).isEqualTo("[a]");
    }

    @Test
    void largeHelmIndexesAreReadInTurn() throws Exception {
        try (WebFolder web = new WebFolder()) {
            String index = "apiVersion: v1\nentries: {}\n" + ("# ☸" + " ".repeat(95) + "\n").repeat(30_000);
            List<String> applications = new ArrayList<>();
            for (int i = 0; i < 8; i++) {
                web.put("/" + i + "/index.yaml", index);
                applications.add("[{repoURL: '" + web.url() + "/" + i + "', chart: web, targetRevision: 1.0.0}]");
            }

            assertThat(SmallHeap.render(rig.folder.resolve("child"), applications.toArray(String[]::new)))
                    .hasSize(8)
                    .allMatch(outcome -> outcome.contains("there is no chart named web"));
        }
    }

    @Test
    void theObjectsOfAllSourcesCountTogether() {
        rig.repo.commit(Map.of("a/a.yaml", Rig.configMap("a"), "b/b.yaml", Rig.configMap("b")));
        rig.parameter(RenderSettings.OBJECTS, "1");

        rig.failure("{path: a}", "{path: b}").contains("together", RenderSettings.OBJECTS);
    }

    @Test
    void aSmallChartPassesLargeOnesThatTakeLong() throws IOException {
        helmIs("case \"$PWD $*\" in *large*) echo $$ >> '" + pids() + "'; exec /bin/sleep 60;; esac");
        rig.parameter("reposerver.parallelism.limit", "1");
        rig.repo.commit(Map.of(
                "large/Chart.yaml", Rig.chartFile("large", "1.0.0"),
                "large/templates/a.yaml", "# filler\n".repeat(200_000),
                "small/Chart.yaml", Rig.chartFile("small", "1.0.0")));

        CompletableFuture<Rendered> large = rig.server.render(rig.request("{path: large}"));
        startedTool();

        assertThat(rig.server.render(rig.request("{path: small}"))).succeedsWithin(Duration.ofSeconds(30));
        assertThat(large).isNotDone();
    }

    @Test
    void aCancelledRenderEndsItsToolAndOneThatSharedItStartsAgain() throws IOException {
        helmIs("[ -f '" + pids() + "' ] || { echo $$ >> '" + pids() + "'; exec /bin/sleep 60; }");
        rig.repo.commit("web/Chart.yaml", Rig.chartFile("web", "1.0.0"));
        CompletableFuture<Rendered> cancelled = rig.server.render(rig.request("{path: web}"));
        ProcessHandle tool = startedTool();
        CompletableFuture<Rendered> sharing = rig.server.render(rig.request("shop", Freshness.ANY, "{path: web}"));

        cancelled.cancel(false);

        assertThat(tool.onExit()).succeedsWithin(Duration.ofSeconds(30));
        assertThat(sharing).succeedsWithin(Duration.ofSeconds(30));
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aChartThatRunsAwayIsEndedAlone() {
        rig.parameter("plumb.render.max.memory", "100M");
        rig.repo.commit(Map.of(
                "greedy/Chart.yaml", Rig.chartFile("greedy", "1.0.0"),
                "greedy/templates/a.yaml",
                        "{{ $kept := list }}{{ range until 400 }}{{ $kept = append $kept (repeat 100000 \"0123456789\") }}{{ end }}",
                "modest/Chart.yaml", Rig.chartFile("modest", "1.0.0"),
                "modest/templates/a.yaml", Rig.configMap("a")));

        rig.failure("{path: greedy}").contains("plumb.render.max.memory");
        assertThat(rig.names("{path: modest}")).containsExactly("a");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void chartsThatFitOnlyOneAtATimeAllRender() throws IOException {
        rig.parameter("plumb.render.max.memory", "100M");
        // dd holds its block in memory for as long as nothing reads it.
        helmIs("PATH=/usr/bin:/bin; dd if=/dev/zero bs=55M count=1 2>/dev/null | sleep 2");
        List<String> charts = List.of("a", "b", "c");
        charts.forEach(name -> rig.repo.commit(name + "/Chart.yaml", Rig.chartFile(name, "1.0.0")));

        List<CompletableFuture<Rendered>> renders =
                charts.stream().map(this::beginRender).toList();

        assertThat(renders).allSatisfy(render -> assertThat(render).succeedsWithin(Duration.ofSeconds(60)));
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aSmallChartPassesThoseThatWaitForMemory() throws IOException {
        rig.parameter("plumb.render.max.memory", "100M");
        rig.parameter("reposerver.parallelism.limit", "2");
        Path starts = Files.createFile(rig.folder.resolve("starts"));
        Path finish = rig.folder.resolve("finish");
        helmIs("""
                PATH=/usr/bin:/bin
                case "$*" in *heavy*)
                    echo >>'%s'
                    dd if=/dev/zero bs=55M count=1 2>/dev/null | until [ -e '%s' ]; do sleep 0.1; done
                esac""".formatted(starts, finish));
        List.of("heavy-a", "heavy-b", "small")
                .forEach(name -> rig.repo.commit(name + "/Chart.yaml", Rig.chartFile(name, "1.0.0")));
        List<CompletableFuture<Rendered>> heavy = List.of(beginRender("heavy-a"), beginRender("heavy-b"));
        await().until(() -> Files.size(starts) >= heavy.size());

        assertThat(beginRender("small")).succeedsWithin(Duration.ofSeconds(30));

        Files.createFile(finish);
        assertThat(heavy).allSatisfy(render -> assertThat(render).succeedsWithin(Duration.ofSeconds(30)));
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aProgramThatAToolStartsCountsTowardsItsMemory() throws IOException {
        rig.parameter("plumb.render.max.memory", "20M");
        helmIs("PATH=/usr/bin:/bin; (kept=$(yes | head -c 40000000); sleep 20; : \"$kept\")");
        rig.repo.commit("web/Chart.yaml", Rig.chartFile("web", "1.0.0"));

        rig.failure("{path: web}").contains("plumb.render.max.memory");
    }

    private Path pids() {
        return rig.folder.resolve("pids");
    }

    private ProcessHandle startedTool() throws IOException {
        await().atMost(Duration.ofSeconds(30)).until(() -> pids().toFile().length() > 0);
        return ProcessHandle.of(Long.parseLong(Files.readAllLines(pids()).get(0)))
                .orElseThrow();
    }

    /** A Helm that runs this, and renders nothing. */
    private CompletableFuture<Rendered> beginRender(String folder) {
        return rig.server.render(rig.request(folder, Freshness.ANY, "{path: " + folder + "}"));
    }

    private void helmIs(String script) throws IOException {
        Path program = Files.writeString(rig.folder.resolve("helm"), "#!/bin/sh\n" + script + "\nexit 0\n");
        Files.setPosixFilePermissions(program, PosixFilePermissions.fromString("rwx------"));
    }

    /** Objects of 10 kB in Git, and 900 kB once their aliases are expanded. */
    private static String aliased(String prefix, int count) {
        String aliases =
                IntStream.range(1, 90).mapToObj(key -> ", k" + key + ": *a").collect(Collectors.joining());
        return IntStream.range(0, count)
                .mapToObj(i -> Rig.configMap(prefix + "-" + i, "{k0: &a " + "x".repeat(10_000) + aliases + "}"))
                .collect(Collectors.joining("---\n"));
    }
}
