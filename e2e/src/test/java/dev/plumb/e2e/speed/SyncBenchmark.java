package dev.plumb.e2e.speed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.controller.queue.Daemons;
import dev.plumb.e2e.Doc;
import dev.plumb.e2e.Docs;
import dev.plumb.e2e.Lab;
import dev.plumb.e2e.LabCluster;
import dev.plumb.e2e.LabEngine;
import dev.plumb.sandbox.program.Program;
import dev.plumb.sandbox.program.Programs;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Plumb beside Argo CD, and beside the API server alone. docs/performance.md gives the method and the options. */
class SyncBenchmark {
    private static final int APPS = Integer.getInteger("apps", 1_000);
    private static final int UNTRACKED = Integer.getInteger("untracked", 0);
    private static final Duration IDLE = Duration.ofMinutes(Long.getLong("idleMinutes", 0));
    private static final boolean KUSTOMIZED = Boolean.getBoolean("kustomize");
    private static final List<String> ENGINES =
            List.of(System.getProperty("engines", "floor,argocd,plumb").split(","));

    @Test
    void measure(@TempDir Path folder) {
        assertThat(ENGINES).as("-Dengines").isSubsetOf("floor", "argocd", "plumb");
        Programs.find(Program.KUSTOMIZE);
        var columns = new LinkedHashMap<String, Map<Figure, Double>>();
        for (String engine : ENGINES) {
            try (LabCluster cluster = LabCluster.apiServerOnly(folder.resolve(engine + "-cluster"))
                            .withCrds();
                    Monorepo monorepo = Monorepo.commit(Lab.shared().git().repo(engine), APPS, KUSTOMIZED)) {
                prepare(cluster);
                columns.put(engine, measure(engine, cluster, monorepo, folder.resolve(engine)));
            }
        }
        System.out.printf(
                "%n%,d %s applications%n%n%s%n", APPS, KUSTOMIZED ? "Kustomize" : "plain", Figure.table(columns));
    }

    private static Map<Figure, Double> measure(String engine, LabCluster cluster, Monorepo monorepo, Path folder) {
        if (engine.equals("floor")) {
            List<Doc> objects = monorepo.apps().stream()
                    .flatMap(app -> Monorepo.objects(app).stream())
                    .map(object -> object.in(Monorepo.NAMESPACE))
                    .toList();
            return Map.of(Figure.FIRST_SYNC, Trial.seconds(() -> applyAll(cluster, objects.stream())));
        }
        return new Trial(
                        cluster,
                        monorepo,
                        engine.equals("plumb") ? new Plumb(cluster, folder) : new ArgoCd(cluster, folder))
                .run(IDLE);
    }

    private static void prepare(LabCluster cluster) {
        LabEngine.installSettings(cluster, Lab.NAMESPACE);
        cluster.apply(Docs.project("default").in(Lab.NAMESPACE));
        cluster.namespace(Monorepo.NAMESPACE);
        applyAll(cluster, IntStream.range(0, UNTRACKED).mapToObj(i -> Monorepo.settings("untracked" + i)
                .in("default")));
    }

    private static void applyAll(LabCluster cluster, Stream<Doc> objects) {
        ExecutorService pool = Daemons.pool("apply", 8);
        try {
            objects.map(object -> CompletableFuture.runAsync(() -> cluster.apply(object), pool))
                    .toList()
                    .forEach(CompletableFuture::join);
        } finally {
            pool.shutdownNow();
        }
    }
}
