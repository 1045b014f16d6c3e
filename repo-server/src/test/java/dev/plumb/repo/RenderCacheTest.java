package dev.plumb.repo;

import static dev.plumb.repo.Rig.chartFile;
import static dev.plumb.repo.Rig.configMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.json.Json;
import dev.plumb.api.problem.Problem;
import dev.plumb.api.source.Freshness;
import dev.plumb.api.source.PathsRead;
import dev.plumb.api.source.Rendered;
import dev.plumb.api.source.RepoQuery;
import dev.plumb.repo.render.Scratch;
import dev.plumb.sandbox.git.GitFile;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RenderCacheTest {
    /** One application each. A plus sign parts its sources. */
    private static final List<String> SOURCES = List.of(
            "path: plain",
            "{path: plain, directory: {recurse: true, exclude: '*b.yaml'}}",
            "path: link",
            "path: overlay",
            "{path: chart, helm: {valueFiles: ['../env/*.yaml', /extra.yaml], ignoreMissingValueFiles: true}}",
            "{path: code, directory: {jsonnet: {libs: [lib]}}}",
            "{path: chart, helm: {fileParameters: [{name: f, path: $lent/base/f.txt}]}} + ref: lent");

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void onePushToAMonorepoOf200ApplicationsRunsKustomizeOnce() {
        Map<String, String> files =
                new HashMap<>(Map.of("base/kustomization.yaml", "resources: [a.yaml]", "base/a.yaml", configMap("a")));
        IntStream.range(0, 200)
                .forEach(i -> files.put(
                        "apps/" + i + "/kustomization.yaml", "resources: [../../base]\nnamePrefix: app" + i + "-"));
        rig.repo.commit(files);
        List<Rendered> before = renderAll(200);
        assertThat(rig.runs()).isEqualTo(200);

        String commit = rig.repo.commit("apps/7/kustomization.yaml", "resources: [../../base]\nnamePrefix: new-");
        List<Rendered> after = renderAll(200);

        assertThat(rig.runs()).isEqualTo(201);
        assertThat(Rig.names(after.get(7))).containsExactly("new-a");
        assertThat(after)
                .allSatisfy(rendered -> assertThat(rendered.revisions()).containsExactly(commit));
        assertThat(IntStream.range(0, 200).filter(i -> !isSame(before.get(i), after.get(i))))
                .containsExactly(7);
    }

    @Test
    void anUntouchedApplicationIsAnsweredAtOnce() {
        rig.repo.commit(Map.of("a/a.yaml", configMap("a"), "b/b.yaml", configMap("b")));
        Rendered before = rig.render("path: a");
        String commit = rig.repo.commit("b/b.yaml", configMap("changed"));
        Freshness pushed = Freshness.since(Instant.now());
        rig.server.render(rig.request("other", pushed, "path: b")).join();

        CompletableFuture<Rendered> answer = rig.server.render(rig.request("shop", pushed, "path: a"));

        assertThat(answer)
                .isCompletedWithValueMatching(
                        after -> isSame(before, after) && after.revisions().contains(commit));
    }

    @Test
    void applicationsWithTheSameInputsShareOneRunAndAHardRefreshRepeatsIt() {
        rig.repo.commit(Map.of("kustomization.yaml", "resources: [a.yaml]", "a.yaml", configMap("a")));
        for (Freshness freshness : List.of(Freshness.ANY, Freshness.hard(Instant.EPOCH))) {
            IntStream.range(0, 20)
                    .mapToObj(i -> rig.server.render(rig.request("app" + i, freshness, "path: .")))
                    .toList()
                    .forEach(CompletableFuture::join);
        }
        assertThat(rig.runs()).isOne();
        rig.server
                .render(rig.request("app1", Freshness.hard(Instant.now()), "path: ."))
                .join();
        assertThat(rig.runs()).isEqualTo(2);
    }

    @Test
    void aGeneratedPasswordIsNeverSharedBetweenApplications() {
        rig.repo.commit(Map.of(
                "Chart.yaml",
                chartFile("db", "1.0.0"),
                "templates/a.yaml",
                configMap("a", "{password: p{{ randAlphaNum 20 }} }")));
        List<String> passwords = Stream.of("ours", "theirs", "ours")
                .map(name -> rig.server
                        .render(rig.request(name, Freshness.ANY, "{path: ., helm: {releaseName: db}}"))
                        .join())
                .map(rendered -> Json.text(rendered.manifests().get(0).tree(), "data", "password"))
                .toList();
        assertThat(passwords.get(0)).isNotEqualTo(passwords.get(1)).isEqualTo(passwords.get(2));
    }

    @Test
    void aProgramThatIsReplacedRendersAgain() throws IOException {
        rig.repo.commit(Map.of("kustomization.yaml", "resources: [a.yaml]", "a.yaml", configMap("a")));
        assertThat(rig.names("path: .")).containsExactly("a");
        Files.writeString(rig.counted("kustomize").orElseThrow(), "#!/bin/sh\necho '" + configMap("newer") + "'\n");
        assertThat(rig.names("path: .")).containsExactly("newer");
    }

    @Test
    void aLostWorkFolderCostsNothingButTime() {
        rig.repo.commit(Map.of("kustomization.yaml", "resources: [a.yaml]", "a.yaml", configMap("a")));
        rig.render("path: .");
        Scratch.delete(rig.folder.resolve("work/render"));
        assertThat(rig.names("{path: ., kustomize: {namePrefix: x}}")).containsExactly("xa");
    }

    /** The second server is asked for a hard refresh under new names, so it reuses neither plans nor results. */
    @Test
    void afterAnyEditTheCachedRenderEqualsAFreshOne() {
        long seed = Long.getLong("seed", 1);
        Random random = new Random(seed);
        Map<String, List<Object>> choices = choices();
        List<String> paths = List.copyOf(choices.keySet());
        Map<String, Object> files = new TreeMap<>();
        choices.forEach((path, contents) -> files.put(path, contents.get(random.nextInt(contents.size()))));
        rig.repo.commit(files);
        Set<String> outcomes = new HashSet<>();
        try (RepoServer fresh = RepoServer.open(
                RepoServer.Options.of(rig.folder.resolve("fresh")).withPrograms(rig::counted))) {
            for (int step = 0; step < Integer.getInteger("steps", 25); step++) {
                List<String> cached = outcomes(rig.server, "app", Freshness.since(Instant.now()));
                assertThat(cached)
                        .as("seed %d, step %d", seed, step)
                        .isEqualTo(outcomes(fresh, "step" + step, Freshness.hard(Instant.now())));
                outcomes.addAll(cached);

                long runs = rig.runs();
                rig.repo.commit(
                        List.of("README.md", "base/notes.txt", "env/notes.txt", "lib/other.libsonnet")
                                .get(step % 4),
                        "step " + step);
                assertThat(outcomes(rig.server, "app", Freshness.since(Instant.now())))
                        .isEqualTo(cached);
                assertThat(rig.runs())
                        .as("runs after an edit outside the inputs")
                        .isEqualTo(runs);

                Map<String, Object> edit = new HashMap<>();
                random.ints(1 + random.nextInt(3), 0, paths.size())
                        .mapToObj(paths::get)
                        .forEach(path -> {
                            List<Object> contents = choices.get(path);
                            edit.put(path, contents.get(random.nextInt(contents.size())));
                        });
                rig.repo.commit(edit);
            }
        }
        assertThat(outcomes).as("the edits reach the renders").hasSizeGreaterThan(20);
    }

    @Test
    void aCommitThatTouchesNoneOfThePathsReadRendersAlike() {
        long seed = Long.getLong("seed", 1);
        Random random = new Random(seed);
        Map<String, List<Object>> choices = choices();
        List<String> paths = List.copyOf(choices.keySet());
        Map<String, Object> files = new TreeMap<>();
        choices.forEach((path, contents) -> files.put(path, contents.get(0)));
        String commit = rig.repo.commit(files);
        List<Optional<Rendered>> before = renderSources();
        int spared = 0;
        for (int step = 0; step < Integer.getInteger("steps", 30); step++) {
            String path = paths.get(random.nextInt(paths.size()));
            String since = commit;
            commit = rig.repo.commit(Map.of(
                    path,
                    choices.get(path).get(random.nextInt(choices.get(path).size())),
                    "README.md",
                    "step " + step));
            var query = new RepoQuery(
                    rig.repo.url(),
                    commit,
                    "",
                    rig.request("app", Freshness.ANY, "path: .").installation(),
                    Freshness.since(Instant.now()));
            List<String> changed = rig.server.changedPaths(query, since).join();
            List<Optional<Rendered>> after = renderSources();
            for (int i = 0; i < SOURCES.size(); i++) {
                if (before.get(i)
                        .flatMap(Rendered::pathsRead)
                        .filter(read -> !read.areTouchedBy(changed))
                        .isPresent()) {
                    spared++;
                    assertThat(after.get(i).map(Rendered::digest))
                            .as("seed %d, step %d: %s after a change of %s", seed, step, SOURCES.get(i), changed)
                            .isEqualTo(before.get(i).map(Rendered::digest));
                }
            }
            before = after;
        }
        assertThat(spared).as("renders that no edit touched").isGreaterThan(100);
    }

    @Test
    void aRenderThatDrawsOnItsRevisionCannotBeToldByItsPaths() {
        rig.repo.commit(Map.of(
                "chart/Chart.yaml",
                chartFile("c", "1.0.0"),
                "chart/templates/a.yaml",
                configMap("a"),
                "env/a.yaml",
                "v: 1"));

        assertThat(rig.render("{path: chart, helm: {valueFiles: [/env/a.yaml]}}")
                        .pathsRead())
                .contains(new PathsRead(List.of("chart", "env/a.yaml")));
        assertThat(rig.render("{path: chart, helm: {parameters: [{name: v, value: $ARGOCD_APP_REVISION}]}}")
                        .pathsRead())
                .isEmpty();
    }

    /** Empty where a render fails. */
    private List<Optional<Rendered>> renderSources() {
        Freshness freshness = Freshness.since(Instant.now());
        return IntStream.range(0, SOURCES.size())
                .mapToObj(i -> rig.server
                        .render(rig.request(
                                "app-" + i, freshness, SOURCES.get(i).split(" \\+ ")))
                        .handle((rendered, failure) -> Optional.ofNullable(rendered))
                        .join())
                .toList();
    }

    /** What each path may hold. */
    private static Map<String, List<Object>> choices() {
        Map<String, List<Object>> choices = new TreeMap<>();
        for (String path : List.of(
                "plain/a.yaml",
                "plain/b.yaml",
                "plain/deep/c.yaml",
                "base/a.yaml",
                "other/a.yaml",
                "chart/templates/b.yaml",
                "sub/templates/a.yaml")) {
            String name = path.replaceAll("\\W", "");
            choices.put(
                    path,
                    List.of(configMap(name), configMap(name, "{v: x}"), configMap(name, "{v: z}"), GitFile.DELETED));
        }
        for (String path : List.of("env/a.yaml", "env/b.yaml", "extra.yaml", "chart/values.yaml")) {
            choices.put(path, List.of("v: " + path, path.replaceAll("\\W", "") + ": x", GitFile.DELETED));
        }
        choices.put("link", List.of(GitFile.symlink("plain"), GitFile.symlink("other"), GitFile.symlink("base")));
        choices.put(
                "plain/z.yaml",
                List.of(GitFile.symlink("../other/a.yaml"), GitFile.symlink("../base/a.yaml"), GitFile.DELETED));
        choices.put("plain/.argocd-source.yaml", List.of("", "directory: {recurse: true}", GitFile.DELETED));
        choices.put(
                "overlay/kustomization.yaml",
                List.of(
                        "resources: [../base]",
                        "resources: [../link]",
                        "resources: [../base]\nnamePrefix: p-",
                        "resources: [../base]\ncomponents: [../component]"));
        choices.put(
                "component/kustomization.yaml",
                List.of(
                        "kind: Component\npatches: [{path: patch.yaml, target: {kind: ConfigMap}}]",
                        "kind: Component\nnameSuffix: -c"));
        choices.put(
                "component/patch.yaml",
                List.of(configMap("any", "{patched: one}"), configMap("any", "{patched: two}"), GitFile.DELETED));
        choices.put(
                "base/kustomization.yaml",
                List.of("configMapGenerator: [{name: g, files: [f.txt]}]", "resources: [a.yaml]"));
        choices.put("base/f.txt", List.of("one", "two", "three"));
        String dependent =
                chartFile("c", "1.0.0") + "dependencies: [{name: sub, version: 1.0.0, repository: 'file://../sub'}]";
        choices.put("chart/Chart.yaml", List.of(chartFile("c", "1.0.0"), dependent));
        choices.put("chart/templates/a.yaml", List.of(configMap("a", "{{ toJson .Values }}")));
        choices.put("sub/Chart.yaml", List.of(chartFile("sub", "1.0.0")));
        choices.put(
                "code/main.jsonnet",
                List.of("{apiVersion: 'v1', kind: 'ConfigMap', metadata: {name: import 'name.libsonnet'}}"));
        choices.put("code/name.libsonnet", List.of("'near'", GitFile.DELETED, "importstr '../base/f.txt'"));
        choices.put("lib/name.libsonnet", List.of("'far'", "'farther'", GitFile.DELETED));
        return choices;
    }

    private List<String> outcomes(RepoServer server, String prefix, Freshness freshness) {
        List<CompletableFuture<String>> outcomes = IntStream.range(0, SOURCES.size())
                .mapToObj(i -> server.render(rig.request(
                                prefix + "-" + i, freshness, SOURCES.get(i).split(" \\+ ")))
                        .handle((rendered, failure) -> failure != null
                                ? Problem.of(failure).text()
                                : rendered.digest()
                                        + rendered.parts().get(0).content().warnings()
                                        + Rig.names(rendered)))
                .toList();
        return outcomes.stream().map(CompletableFuture::join).toList();
    }

    private List<Rendered> renderAll(int count) {
        Freshness freshness = Freshness.since(Instant.now());
        List<CompletableFuture<Rendered>> renders = IntStream.range(0, count)
                .mapToObj(i -> rig.server.render(rig.request("app" + i, freshness, "path: apps/" + i)))
                .toList();
        return renders.stream().map(CompletableFuture::join).toList();
    }

    @SuppressWarnings("ReferenceEquality")
    private static boolean isSame(Rendered one, Rendered other) {
        return one.parts().get(0).content() == other.parts().get(0).content();
    }
}
