package dev.plumb.e2e.appset;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.cluster.Selection;
import dev.plumb.api.model.ApplicationSet;
import dev.plumb.api.model.ApplicationSetStatus;
import dev.plumb.api.model.SyncStatus;
import dev.plumb.controller.home.WatchedStore;
import dev.plumb.e2e.Doc;
import dev.plumb.e2e.LabTest;
import dev.plumb.e2e.Scene;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** How the time of one set grows with its size, with the engine in a process of its own. {@code -Dapplications} sizes the smaller set. */
@LabTest
class ApplicationSetBenchmark {
    private static final int MOST_TIMES = 12;
    private static final int SMALL = Integer.getInteger("applications", 200);

    /** Each is counted from the write of the set: until all exist, and until its status shows them all Synced. */
    private record Times(double created, double synced) {}

    @Test
    void tenTimesTheApplicationsCostAtMostTwelveTimesTheTime(Scene shared) {
        Scene scene = shared.isolated();
        scene.repo().commit("empty/.keep", "");
        scene.engine().startProcess();
        measure(scene, "warm-up", SMALL);

        Times small = measure(scene, "small", SMALL);
        Times large = measure(scene, "large", 10 * SMALL);

        System.out.printf("%-14s %10s %10s%n", "Applications", "created", "synced");
        System.out.printf("%-14d %8.2f s %8.2f s%n", SMALL, small.created(), small.synced());
        System.out.printf("%-14d %8.2f s %8.2f s%n", 10 * SMALL, large.created(), large.synced());
        System.out.printf(
                "%-14s %10.1f %10.1f   (target: at most %d)%n",
                "ratio", large.created() / small.created(), large.synced() / small.synced(), MOST_TIMES);
        assertThat(large.created() / small.created()).isLessThanOrEqualTo(MOST_TIMES);
        assertThat(large.synced() / small.synced()).isLessThanOrEqualTo(MOST_TIMES);
    }

    private static Times measure(Scene scene, String name, int count) {
        Doc manifest = new SetFixture(scene)
                .manifest(IntStream.range(0, count).mapToObj(i -> name + i).toArray(String[]::new))
                .named(name)
                .in(scene.controlNamespace())
                .set("spec.template.spec.source.path", "empty");
        try (WatchedStore sets = WatchedStore.start(
                scene.kube(),
                ApiType.APPLICATION_SET,
                Selection.in(scene.controlNamespace()).withFields("metadata.name=" + name))) {
            CompletableFuture<Long> created = new CompletableFuture<>();
            CompletableFuture<Long> synced = new CompletableFuture<>();
            sets.ready().join();
            sets.subscribe((before, after) -> {
                ApplicationSetStatus status = after.as(ApplicationSet.class).status();
                if (status.resourcesCount() == count) {
                    created.complete(System.nanoTime());
                }
                if (status.resources().stream()
                                .filter(app -> app.status() == SyncStatus.SYNCED)
                                .count()
                        == count) {
                    synced.complete(System.nanoTime());
                }
            });
            long start = System.nanoTime();
            scene.cluster().apply(manifest);
            long end = synced.orTimeout(3, TimeUnit.MINUTES).join();
            return new Times((created.join() - start) / 1e9, (end - start) / 1e9);
        }
    }
}
