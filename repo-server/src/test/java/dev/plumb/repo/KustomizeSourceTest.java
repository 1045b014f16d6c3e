package dev.plumb.repo;

import static dev.plumb.repo.Rig.configMap;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.json.Json;
import dev.plumb.api.repository.Repositories;
import dev.plumb.api.source.Rendered;
import dev.plumb.api.yaml.Yaml;
import dev.plumb.sandbox.git.GitFile;
import dev.plumb.sandbox.git.GitRepo;
import dev.plumb.sandbox.program.Program;
import dev.plumb.sandbox.program.Programs;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KustomizeSourceTest {
    private static final String DEPLOYMENT = """
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: web}
            spec:
              selector: {matchLabels: {app: web}}
              template:
                metadata: {labels: {app: web}}
                spec:
                  containers: [{name: a, image: "web:1"}, {name: b, image: "host:5000/side:1"}]
            """;
    private static final String KUSTOMIZATION = """
            resources: [web.yaml]
            namePrefix: old-
            images: [{name: web, newName: mirror/web, newTag: "2"}]
            replicas: [{name: web, count: 2}]
            labels: [{pairs: {team: red}}]
            commonAnnotations: {note: old}
            """;

    @RegisterExtension
    final Rig rig = new Rig();

    @ParameterizedTest(name = "{1}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        {namePrefix: a-, nameSuffix: -z, namespace: n1}  | set nameprefix a-; set namesuffix -- -z; set namespace n1
        {images: ["web:5", "host:5000/side=other"]}      | set image web:5 host:5000/side=other
        {images: ["web=*:7", "host:5000/side@sha256:0a"]} | set image web=*:7 host:5000/side@sha256:0a
        {images: ["web=new:*"], replicas: [{name: web, count: "0"}]} | set image web=new:*; set replicas web=0
        {commonLabels: {app2: $ARGOCD_APP_NAME}}         | add label app2:shop
        {commonLabels: {team: blue, b: c}, labelWithoutSelector: true, forceCommonLabels: true} | add label --force --without-selector team:blue b:c
        {commonLabels: {team: blue}, labelWithoutSelector: true, labelIncludeTemplates: true} | add label --without-selector --include-templates team:blue
        {commonAnnotations: {note: $ARGOCD_APP_NAME}, forceCommonAnnotations: true} | add annotation --force note:$ARGOCD_APP_NAME
        {commonAnnotations: {by: $ARGOCD_APP_NAME}, commonAnnotationsEnvsubst: true} | add annotation by:shop
        """)
    void optionsHaveTheEffectOfKustomizeEdit(String options, String edits, @TempDir Path copy) throws Exception {
        rig.repo.commit(Map.of("kustomization.yaml", KUSTOMIZATION, "web.yaml", DEPLOYMENT));
        Files.writeString(copy.resolve("kustomization.yaml"), KUSTOMIZATION);
        Files.writeString(copy.resolve("web.yaml"), DEPLOYMENT);
        for (String edit : edits.split("; ")) {
            assertThat(kustomize(copy, "edit " + edit)).isEmpty();
        }
        assertThat(rig.render("{path: ., kustomize: " + options + "}")
                        .manifests()
                        .get(0)
                        .tree())
                .isEqualTo(Yaml.read(kustomize(copy, "build"), "expected"));
        assertThat(rig.runs()).isOne();
    }

    @Test
    void optionsThatCannotApplyAreErrors() {
        rig.repo.commit(Map.of("kustomization.yaml", KUSTOMIZATION, "web.yaml", DEPLOYMENT));
        rig.failure("{path: ., kustomize: {commonAnnotations: {note: new}}}")
                .contains("note", "forceCommonAnnotations");
        rig.failure("{path: ., kustomize: {commonLabels: {team: new}, labelWithoutSelector: true}}")
                .contains("team", "forceCommonLabels");
        rig.failure("{path: ., kustomize: {images: [web]}}").contains("changes nothing");
        rig.failure("{path: ., kustomize: {version: v9}}").contains("kustomize.path.v9");
        rig.failure("{path: ., kustomize: {components: [gone]}}").contains("gone does not exist");
        rig.failure("{path: ., kustomize: {replicas: [{name: other, count: 1}]}}")
                .contains("kustomize build of the root failed", "other");
    }

    @Test
    void appendsPatchesAndComponentsAndRunsARegisteredVersion() {
        rig.repo.commit(Map.of(
                "app/Kustomization", "Resources: [a.yaml]",
                "app/a.yaml",
                        ("\uFEFF" + configMap("a", "{city: 東京}") + "---\n" + configMap("b"))
                                .replace("\n", "\r\n")
                                .getBytes(StandardCharsets.UTF_16LE),
                "app/patch.json", "[{\"op\": \"add\", \"path\": \"/data/file\", \"value\": \"1\"}]",
                "part/kustomization.yml",
                        "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nnameSuffix: -part"));
        rig.setting("kustomize.path.v5", Programs.find(Program.KUSTOMIZE).toString());
        String source =
                "{path: app, kustomize: {version: v5, components: [../part, gone], ignoreMissingComponents: true, patches: [{path: patch.json, target: {name: a}}]}}";
        assertThat(rig.names(source)).containsExactly("a-part", "b-part");
        assertThat(rig.data(source)).isEqualTo("{'city':'東京','file':'1'}");
        assertThat(rig.runs()).isZero();
    }

    @Test
    void everyKindOfReferenceIsCheckedOut() {
        Map<String, Object> files = new HashMap<>(
                Map.of(
                        "app/kustomization.yaml", """
                        bases: [linked]
                        configMapGenerator: [{name: a, behavior: merge, files: [key=data/f.txt], envs: [data/e.env]}]
                        configurations: [config.yaml]
                        replacements: [{path: replace.yaml}]
                        patchesJson6902: [{target: {version: v1, kind: ConfigMap, name: a}, path: add.yaml}]
                        """,
                        "app/linked", GitFile.symlink("../base"),
                        "app/data/f.txt", "f",
                        "app/data/e.env", "e=1",
                        "app/config.yaml", "namePrefix: []",
                        "app/add.yaml", "- {op: add, path: /data/added, value: x}",
                        "app/replace.yaml",
                                "{source: {name: a, fieldPath: metadata.name}, targets: [{select: {name: a}, fieldPaths: [data.e]}]}"));
        files.putAll(Map.of(
                "base/kustomization.yaml", "resources: [a.yaml]\ntransformers: [t.yaml]",
                "base/a.yaml", configMap("a", "{b: c}"),
                "base/t.yaml",
                        "{apiVersion: builtin, kind: PatchTransformer, metadata: {name: t}, path: p.yaml, target: {name: a}}",
                "base/p.yaml", "- {op: replace, path: /data/b, value: patched}"));
        rig.repo.commit(files);
        assertThat(rig.data("path: app")).isEqualTo("{'added':'x','b':'patched','e':'a','key':'f'}");
    }

    @Test
    void buildOptionsWidenWhatMayBeReadButNeverBeyondTheRepository() {
        rig.repo.commit(Map.of(
                "app/kustomization.yaml",
                "resources: [../a.yaml]",
                "a.yaml",
                configMap("a"),
                "out/kustomization.yaml",
                "configMapGenerator: [{name: a, FILES: [k=../../x]}]",
                "local/kustomization.yaml",
                "resources: ['" + rig.repo.directory().toUri() + "/app']"));
        rig.failure("path: app").contains("security", "a.yaml");
        rig.setting("kustomize.buildOptions", " --load-restrictor  LoadRestrictionsNone");
        assertThat(rig.names("path: app")).containsExactly("a");
        rig.failure("path: out").contains("out/kustomization.yaml", "outside the repository");
        rig.failure("path: local").contains("local path");
    }

    @Test
    void inflatesChartsWhereTheOperatorAllowsIt() {
        rig.repo.commit(Map.of(
                "kustomization.yaml", "helmCharts: [{name: c, releaseName: r, valuesFile: v.yaml}]",
                "v.yaml", "a: b",
                "charts/c/Chart.yaml", Rig.chartFile("c", "1.0.0"),
                "charts/c/values.yaml", "a: a",
                "charts/c/templates/a.yaml",
                        configMap("a", "{a: {{ .Values.a }}, kube: {{ .Capabilities.KubeVersion.Version }} }")));
        rig.failure("path: .").contains("--enable-helm");
        rig.setting("kustomize.buildOptions", "--enable-helm");
        assertThat(rig.data("path: .")).isEqualTo("{'a':'b','kube':'v1.34.3'}");
    }

    @Test
    void pullsAChartFromItsRepositoryAndFollowsItsNewVersionsUnlessOneIsNamed() throws IOException {
        try (var charts = new WebFolder()) {
            String chart = "name: web, repo: '" + charts.url() + "', valuesInline: {a: ours}";
            rig.setting("kustomize.buildOptions", "--enable-helm");
            rig.repo.commit(Map.of(
                    "pinned/kustomization.yaml", "helmCharts: [{" + chart + ", version: 1.0.0}]",
                    "newest/kustomization.yaml", "helmCharts: [{" + chart + "}]"));
            publish(charts, "1.0.0");
            assertThat(rig.data("path: pinned")).isEqualTo("{'a':'ours','version':'1.0.0'}");
            assertThat(rig.data("path: newest")).isEqualTo("{'a':'ours','version':'1.0.0'}");

            publish(charts, "1.1.0");
            assertThat(rig.data("path: pinned")).as("the cached render").contains("1.0.0");
            assertThat(rig.data("path: newest")).contains("1.1.0");
        }
    }

    /** Makes this the one version of the chart web. */
    private static void publish(WebFolder charts, String version) {
        charts.files.put("/web-" + version + ".tgz", Tarball.chart("web", version));
        charts.put(
                "/index.yaml",
                "{apiVersion: v1, entries: {web: [{apiVersion: v2, name: web, version: %1$s, urls: [web-%1$s.tgz]}]}}"
                        .formatted(version));
    }

    @Test
    void aRemoteBaseIsFollowedWhenItMovesAndOnlyThen() {
        GitRepo remote = rig.host.repo("team/base");
        remote.commit(Map.of("base/kustomization.yaml", "resources: [a.yaml]", "base/a.yaml", configMap("one")));
        rig.repo.commit("app/kustomization.yaml", "resources: ['" + remote.url() + "//base?ref=main']");
        Stream.of(remote, rig.repo).forEach(repo -> repo.requirePassword("git", "hunter2"));
        rig.secret(
                Repositories.Kind.REPOSITORY, Map.of("url", rig.repo.url(), "username", "git", "password", "hunter2"));
        assertThat(rig.names("path: app")).containsExactly("one");
        remote.commit("README.md", "other");
        assertThat(rig.names("path: app")).containsExactly("one");
        assertThat(rig.runs()).isOne();
        remote.commit("base/a.yaml", configMap("two"));
        assertThat(rig.names("path: app")).containsExactly("two");
    }

    @Test
    void aRemoteBaseMayLeaveItsSubmodulesOut() {
        GitRepo closed = rig.host.repo("team/closed");
        GitRepo remote = rig.host.repo("team/base");
        remote.commit(Map.of(
                "kustomization.yaml",
                "resources: [a.yaml]",
                "a.yaml",
                configMap("one"),
                ".gitmodules",
                "[submodule \"extras\"]\npath = extras\nurl = " + closed.url(),
                "extras",
                GitFile.submodule(closed.commit("README.md", "private"))));
        closed.requirePassword("git", "hunter2");
        String base = "resources: ['" + remote.url() + "?ref=main&submodules=%s']";
        for (String no : List.of("false", "0", "False")) {
            rig.repo.commit("kustomization.yaml", base.formatted(no));
            assertThat(rig.names("path: .")).containsExactly("one");
        }
        rig.repo.commit("kustomization.yaml", base.formatted("true"));
        rig.failure("path: .").contains("submodule extras");
    }

    @Test
    void anErrorNeverQuotesASecret() {
        String secret = "apiVersion: v1\nkind: Secret\nmetadata: {}\nstringData: {password: hunter2}\n";
        rig.repo.commit(Map.of(
                "a/kustomization.yaml",
                "resources: [s.yaml]",
                "a/s.yaml",
                secret,
                "b/kustomization.yaml",
                "patches: [{path: s.yaml}]",
                "b/s.yaml",
                secret,
                "c/kustomization.yaml",
                "secretGenerator: [{name: s, literals: [a=hunter2, a=hunter2]}]",
                "d/kustomization.yaml",
                "secretGenerator: [{name: s, literals: [hunter2]}]"));
        Stream.of("a", "b", "c", "d").forEach(path -> rig.failure("path: " + path)
                .contains("kustomize build of " + path)
                .doesNotContain("hunter2"));
    }

    @Test
    void theExamplesRender() {
        Path examples = Path.of("../examples");
        for (String tier : List.of("dev", "test", "staging", "prod")) {
            Rendered overlay = rig.server
                    .renderLocal(rig.request("path: ."), examples.resolve("kustomize/overlays/" + tier), examples)
                    .join();
            assertThat(Json.text(overlay.manifests().get(0).tree(), "spec", "tier"))
                    .isEqualTo(tier);
        }
        Rendered chart = rig.server
                .renderLocal(
                        rig.request("{path: ., helm: {valueFiles: [values-prod.yaml]}}"),
                        examples.resolve("chart"),
                        examples)
                .join();
        assertThat(chart.manifests())
                .map(manifest -> Json.number(manifest.tree(), "spec", "replicas"))
                .containsExactly(0L, 0L, 3L);
    }

    private static String kustomize(Path folder, String arguments) throws IOException, InterruptedException {
        List<String> command =
                new ArrayList<>(List.of(Programs.find(Program.KUSTOMIZE).toString()));
        command.addAll(List.of(arguments.split(" ")));
        Process process = new ProcessBuilder(command).directory(folder.toFile()).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(arguments).isZero();
        return output;
    }

    @Test
    void optionsEditAFieldHoweverItIsCapitalised() {
        rig.repo.commit(Map.of(
                "kustomization.yaml", """
       resources: [a.yaml]
       nameprefix: old-
       Patches: [{target: {name: a}, patch: '[{"op": "add", "path": "/data/own", "value": "1"}]'}]
       """,
                "a.yaml", configMap("a", "{b: c}"),
                "p.yaml", "- {op: add, path: /data/added, value: x}"));
        String source = "{path: ., kustomize: {namePrefix: new-, patches: [{path: p.yaml, target: {name: a}}]}}";

        assertThat(rig.data(source)).isEqualTo("{'added':'x','b':'c','own':'1'}");
        assertThat(rig.names(source)).containsExactly("new-a");
    }

    @Test
    void aUtf16ResourceBesideATransformerKeepsAllItsDocuments() {
        rig.repo.commit(
                Map.of(
                        "kustomization.yaml", "resources: [a.yaml]\ntransformers: [t.yaml]",
                        "a.yaml", (configMap("a") + "---\n" + configMap("b")).getBytes(StandardCharsets.UTF_16),
                        "t.yaml",
                                "{apiVersion: builtin, kind: PrefixTransformer, metadata: {name: t}, prefix: x-, fieldSpecs: [{path: metadata/name}]}"));

        assertThat(rig.names("path: .")).containsExactly("x-a", "x-b");
    }

    @Test
    void aMalformedUrlIsCheckedAsThePathThatKustomizeTakesItFor() {
        rig.setting("kustomize.buildOptions", "--load-restrictor LoadRestrictionsNone");
        rig.repo.commit(
                "kustomization.yaml", "configMapGenerator: [{name: a, files: ['k=http://%zz/../../../stdout']}]");

        rig.failure("path: .").contains("outside the repository");
    }

    @Test
    void theNamesOfAChartAreNeverOptionsOfHelm() {
        rig.setting("kustomize.buildOptions", "--enable-helm");
        rig.repo.commit(Map.of(
                "a/kustomization.yaml", "helmCharts: [{name: c, releaseName: --debug}]",
                "b/kustomization.yaml", "helmCharts: [{name: --debug}]"));

        rig.failure("path: a").contains("helmCharts.releaseName", "starts with a dash");
        rig.failure("path: b").contains("helmCharts.name", "starts with a dash");
        assertThat(rig.runs()).isZero();
    }
}
