package dev.plumb.repo;

import static dev.plumb.repo.Rig.chartFile;
import static dev.plumb.repo.Rig.configMap;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.json.Json;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Every kind of file that a tool parses, as editors save it. */
class SavedFilesTest {
    private static final String MARK = "\uFEFF";
    private static final String TWO_OBJECTS =
            configMap("a", "{v: Café}") + "---\n" + configMap("b", "\n  v: |\n    one\n    two");
    private static final Map<String, String> FILES = Map.ofEntries(
            Map.entry("plain/a.yaml", TWO_OBJECTS),
            Map.entry(
                    "plain/b.json",
                    "{\"apiVersion\": \"v1\", \"kind\": \"ConfigMap\",\n\"metadata\": {\"name\": \"json\"}}\n"),
            Map.entry("overlay/.argocd-source.yaml", "kustomize:\n  namePrefix: p-\n"),
            Map.entry(
                    "overlay/kustomization.yaml",
                    "resources: [a.yaml]\nconfigMapGenerator: [{name: env, envs: [a.env]}]\npatches: [{path: patch.yaml}]\n"),
            Map.entry("overlay/a.yaml", TWO_OBJECTS),
            Map.entry("overlay/a.env", "GREETING=Café\nPORT=80\n"),
            Map.entry("overlay/patch.yaml", configMap("a", "{patched: é}")),
            Map.entry("chart/Chart.yaml", chartFile("shop", "1.0.0")),
            Map.entry("chart/values.yaml", "a: Café\nb: default\n"),
            Map.entry("chart/values.schema.json", "{\"required\":\n[\"a\"]}\n"),
            Map.entry("chart/prod.yaml", "# Production\nb: 東京\n"),
            Map.entry("chart/crds/a.yaml", configMap("crd")),
            Map.entry("chart/templates/_names.tpl", "{{- define \"name\" -}}\nshop\n{{- end }}\n"),
            Map.entry(
                    "chart/templates/a.yaml",
                    TWO_OBJECTS + "---\n" + configMap("{{ include \"name\" . }}", "{{ toJson .Values }}")),
            Map.entry(
                    "code/a.jsonnet",
                    "// A comment\n{apiVersion: 'v1', kind: 'ConfigMap', metadata: {name: 'code'}, data: import 'a.libsonnet'}\n"),
            Map.entry("code/a.libsonnet", "// A comment\n{v: 'Café'}\n"));
    private static final String[] SOURCES = {
        "path: plain", "path: overlay", "{path: chart, helm: {valueFiles: [prod.yaml]}}", "path: code"
    };

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void eachReadsLikeTheCleanFile() {
        List<String> clean = renderedFrom(text -> text.getBytes(UTF_8));
        assertThat(clean).hasSize(11).anyMatch(object -> object.contains("{\"a\":\"Café\",\"b\":\"東京\"}"));
        Map<String, Function<String, byte[]>> editors = Map.of(
                "Notepad's UTF-8", text -> (MARK + text.replace("\n", "\r\n")).getBytes(UTF_8),
                "PowerShell's UTF-16", text -> (MARK + text.replace("\n", "\r\n")).getBytes(StandardCharsets.UTF_16LE),
                "big-endian UTF-16", text -> text.getBytes(StandardCharsets.UTF_16),
                "CR alone", text -> text.replace('\n', '\r').getBytes(UTF_8),
                "joined files", text -> text.replace("---\n", "---\n" + MARK).getBytes(UTF_8));
        editors.forEach((name, save) -> assertThat(renderedFrom(save)).as(name).isEqualTo(clean));
    }

    @Test
    void whatAChartEmbedsKeepsItsBytes() {
        rig.repo.commit(
                Map.of(
                        "Chart.yaml",
                        chartFile("shop", "1.0.0"),
                        "files/a.yaml",
                        "a\rb",
                        "templates/_text.tpl",
                        "{{ define \"text\" }}a\r\nb{{ end }}",
                        "templates/a.yaml",
                        configMap(
                                "a",
                                "{file: {{ .Files.Get \"files/a.yaml\" | toJson }}, text: {{ include \"text\" . | toJson }} }")));
        assertThat(rig.data("path: .")).isEqualTo("{'file':'a\\rb','text':'a\\r\\nb'}");
    }

    private List<String> renderedFrom(Function<String, byte[]> save) {
        Map<String, Object> saved = new HashMap<>();
        FILES.forEach((path, text) -> saved.put(path, save.apply(text)));
        rig.repo.commit(saved);
        return rig.render(SOURCES).manifests().stream()
                .map(manifest -> Json.compact(manifest.tree()))
                .toList();
    }
}
