package dev.plumb.e2e.git;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.config.Installation;
import dev.plumb.api.source.Freshness;
import dev.plumb.api.source.RepoQuery;
import dev.plumb.e2e.LabTest;
import dev.plumb.e2e.Scene;
import dev.plumb.repo.git.GitStore;
import dev.plumb.repo.git.GitTree;
import dev.plumb.sandbox.git.GitRepo;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a push to a large monorepo costs before rendering can begin. */
@LabTest
class FetchBenchmark {
    private static final int DIRECTORIES = 5_000;
    private static final int PUSHES = 30;

    @Test
    void aPushToFiveThousandDirectories(Scene scene) {
        GitRepo repo = scene.repo();
        repo.commit(IntStream.range(0, DIRECTORIES)
                .boxed()
                .collect(Collectors.toMap(i -> "apps/app-" + i + "/a.yaml", i -> "n: " + i)));
        repo.pack();
        Installation installation = Installation.of("argocd", List.of());
        long[][] micros = new long[3][PUSHES];
        try (GitStore store = new GitStore(scene.folder().resolve("clones"), List.of())) {
            for (int push = 0; push < PUSHES; push++) {
                String commit = repo.commit("apps/app-7/a.yaml", "push: " + push);
                long start = System.nanoTime();
                var query = new RepoQuery(repo.url(), "main", "", installation, Freshness.since(Instant.now()));
                GitTree tree = store.open(query).join();
                micros[0][push] = (System.nanoTime() - start) / 1_000;
                assertThat(tree.symlinks()).isEmpty();
                micros[1][push] = (System.nanoTime() - start) / 1_000;
                long found = IntStream.range(0, DIRECTORIES)
                        .filter(i ->
                                store.open(query).join().entry("apps/app-" + i).isPresent())
                        .count();
                micros[2][push] = (System.nanoTime() - start) / 1_000;
                assertThat(List.of(tree.revision(), found)).containsExactly(commit, (long) DIRECTORIES);
            }
        }
        Arrays.stream(micros).forEach(Arrays::sort);
        System.out.printf(
                "median µs after a push: fetched %d, symlinks scanned %d, every directory opened and looked up %d%n",
                micros[0][PUSHES / 2], micros[1][PUSHES / 2], micros[2][PUSHES / 2]);
    }
}
