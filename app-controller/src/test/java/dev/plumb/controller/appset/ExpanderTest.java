package dev.plumb.controller.appset;

import static dev.plumb.controller.appset.Samples.expand;
import static dev.plumb.controller.appset.Samples.render;
import static dev.plumb.controller.appset.Samples.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.ObjectMeta;
import dev.plumb.api.problem.ProblemException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class ExpanderTest {
    private static final String[] CLUSTERS = {"""
        {kind: Secret, data: {name: EU_1, server: "https://eu.example.com"},
         metadata: {name: eu, labels: {argocd.argoproj.io/secret-type: cluster, tier: prod}, annotations: {zone: a}}}""", """
        {kind: Secret, data: {name: us, server: "https://us.example.com", project: shop},
         metadata: {name: us, labels: {argocd.argoproj.io/secret-type: cluster}}}"""};

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '¦', quoteCharacter = '~', textBlock = """
            plain tags are trimmed, and unknown ones stay ¦ {list: {elements: [{id: a, values: {x: "1"}}]}} ¦ {{id}} ¦ {{ id }} {{values.x}} {{nope}} {{ ¦ a 1 {{nope}} {{
            a value is not a template ¦ {list: {elements: [{id: a, v: "{{id}}"}]}} ¦ {{id}} ¦ {{v}} ¦ {{id}}
            nor in Go mode ¦ {list: {elements: [{id: a, v: "{{.id}}"}]}} ¦ {{.id}} ¦ {{.v}} {{.nope}} ¦ {{.id}} <no value>
            numbers are floats ¦ {list: {elements: [{id: a, deep: {big: 1000000}}]}} ¦ {{.id}} ¦ {{.deep.big}} ¦ 1e+06
            elementsYaml comes after and is not flattened ¦ {list: {elements: [{id: a}], elementsYaml: "- {id: b, m: {k: v}}"}} ¦ {{id}} ¦ {{id}}{{m.k}} ¦ a{{m.k}};b{{m.k}}
            a selector sees dotted keys and any value ¦ {list: {elements: [{id: a, m: {u: "https://x/y"}}, {id: b}]}, selector: {matchLabels: {m.u: "https://x/y"}}} ¦ {{.id}} ¦ {{.id}} ¦ a
            an empty selector adds the local cluster ¦ {clusters: {}} ¦ {{nameNormalized}} ¦ {{name}} {{project}} {{metadata.labels.tier}} ¦ EU_1  prod;in-cluster  {{metadata.labels.tier}};us shop {{metadata.labels.tier}}
            any other leaves it out ¦ {clusters: {selector: {matchExpressions: [{key: tier, operator: DoesNotExist}]}}} ¦ {{name}} ¦ {{server}} ¦ https://us.example.com
            values see their generator and not each other ¦ {clusters: {selector: {matchLabels: {tier: prod}}, values: {a: "{{metadata.annotations.zone}}", b: "{{values.a}}"}}} ¦ app ¦ {{values.a}} {{values.b}} ¦ a {{values.a}}
            a missing label indexes as empty ¦ {clusters: {selector: {matchLabels: {tier: prod}}}} ¦ app ¦ [{{index .metadata.labels "nope"}}] ¦ []
            a flat list is one set ¦ {clusters: {flatList: true}} ¦ app ¦ {{range .clusters}}{{.name}},{{end}} ¦ EU_1,in-cluster,us,
            a matrix pairs, and feeds its second child ¦ {matrix: {generators: [{list: {elements: [{a: x}, {a: z}]}}, {list: {elements: [{b: "{{a}}1"}, {b: "2"}]}}]}} ¦ {{a}}{{b}} ¦ {{b}} ¦ 2;x1;2;z1
            the first child wins a deep merge ¦ {matrix: {generators: [{list: {elements: [{m: {a: 1}}]}}, {list: {elements: [{m: {a: 2, b: 3}}]}}]}} ¦ app ¦ {{.m}} ¦ map[a:1 b:3]
            elementsYaml takes encoded structure ¦ {matrix: {generators: [{list: {elements: [{all: [{id: a}, {id: b, t: "x: y"}]}]}}, {list: {elementsYaml: "{{ .all | toJson }}"}}]}} ¦ {{.id}} ¦ {{.t}} ¦ <no value>;x: y
            or one whole parameter ¦ {matrix: {generators: [{list: {elements: [{all: "[{id: a}]"}]}}, {list: {elementsYaml: "{{all}}"}}]}} ¦ {{id}} ¦ {{id}} ¦ a
            but no structure from a value within it ¦ {matrix: {generators: [{list: {elements: [{v: "a}, {t: b"}]}}, {list: {elementsYaml: "[{t: {{v}} }]"}}]}} ¦ app ¦ {{t}} ¦ a}, {t: b
            a nested matrix renders each value once ¦ {matrix: {generators: [{list: {elements: [{a: "{{b}}"}]}}, {matrix: {generators: [{list: {elements: [{b: x}]}}, {list: {elements: [{c: "{{a}}-{{b}}"}]}}]}}]}} ¦ app ¦ {{c}} ¦ {{b}}-x
            a merge overlays by key and drops strays ¦ {merge: {mergeKeys: [id], generators: [{list: {elements: [{id: a, v: "1"}, {id: b, v: "1"}]}}, {list: {elements: [{id: b, v: "2"}, {id: c, v: "3"}]}}]}} ¦ {{id}} ¦ {{id}}{{v}} ¦ a1;b2
            a child has its own selector ¦ {merge: {mergeKeys: [id], generators: [{list: {elements: [{id: a}, {id: b}]}, selector: {matchLabels: {id: b}}}, {list: {elements: []}}]}} ¦ {{id}} ¦ {{id}} ¦ b
            the functions for names ¦ {list: {elements: [{b: "_Feat/My.long_branch name!"}]}} ¦ app ¦ {{normalize .b}} {{slugify .b}} {{slugify 14 .b}} {{slugify 14 false .b}} ¦ feat-my.long-branch-name feat-my-long-branch-name feat-my-long feat-my-long-b
            the functions for YAML ¦ {list: {elements: [{t: "{k: [1000000]}"}]}} ¦ app ¦ {{fromYaml .t | toYaml | quote}} {{fromYamlArray "[a]"}} ¦ "k:\\n- 1000000" [a]
            """)
    void generates(String promise, String generator, String name, String text, String expected) {
        assertThat(String.join(";", render(generator, name, text, CLUSTERS))).isEqualTo(expected);
    }

    @ParameterizedTest(name = "{1}")
    @CsvSource(delimiter = '¦', quoteCharacter = '~', textBlock = """
            generators: [{}] ¦ generators[0] names no generator
            generators: [{clusterDecisionResource: {}}] ¦ Plumb has no clusterDecisionResource generator
            generators: [{pullRequest: {bitbucket: {}}}] ¦ names no provider that Plumb supports
            generators: [{list: {elements: [{a: 1}]}}] ¦ generators[0].list: elements[0].a is not a string
            generators: [{list: {elementsYaml: "a: b"}}] ¦ elementsYaml is not a list
            generators: [{list: {elements: [{a: x}, {a: z}]}}] ¦ the name app is a duplicate
            generators: [{matrix: {generators: [{clusters: {}}]}}] ¦ has 1 generators
            generators: [{matrix: {generators: [{clusters: {}}, {list: {element: [{a: b}]}}]}}] ¦ there is no field element
            generators: [{matrix: {generators: [{clusters: {}}, {clusters: {}, list: {}}]}}] ¦ generators[1] holds list and clusters
            generators: [{matrix: {generators: [{clusters: {}}, {list: {elements: [{name: x}]}}]}}] ¦ both generators set name
            generators: [{merge: {mergeKeys: [k], generators: [{list: {elements: [{k: a}, {k: a}]}}, {list: {}}]}}] ¦ whose [k] are [a]
            generators: [{merge: {mergeKeys: [k], generators: [{merge: {generators: [{merge: {generators: [{list: {}}]}}]}}]}}] ¦ nested too deeply
            {generators: [{list: {elements: [{a: b}]}}], template: {metadata: {name: "{{nope}}"}}} ¦ "{{nope}}" is not a valid name
            {goTemplate: true, generators: [{list: {elements: [{a: b}]}}], template: {metadata: {name: "{{shout .a}}"}}} ¦ template.metadata.name: line 1: function "shout" is not defined
            {goTemplate: true, goTemplateOptions: [missingkey=error], generators: [{list: {elements: [{a: b}]}}], templatePatch: "{{.c}}"} ¦ no entry for key "c"
            {goTemplate: true, goTemplateOptions: [strict], generators: []} ¦ "strict" is not a template option
            {generators: [{list: {elements: [{a: b}]}}], templatePatch: "spec: {syncPolicy: {automated: {prune: {{a}} }}}"} ¦ spec.syncPolicy.automated.prune must be true or false
            """)
    void aMistakeIsNamed(String spec, String message) {
        assertThatThrownBy(() -> expand(spec))
                .isInstanceOf(ProblemException.class)
                .hasMessageContaining(message);
    }

    @Test
    void theNumberOfApplicationsIsLimited() {
        assertThatThrownBy(() -> render(
                        "{list: {elements: [{id: a}, {id: b}]}}",
                        "{{id}}",
                        "",
                        "{kind: ConfigMap, metadata: {name: argocd-cm}, data: {plumb.applicationset.limit: '1'}}"))
                .hasMessageContaining("limit of 1 Applications")
                .hasMessageContaining("plumb.applicationset.limit");
    }

    @Test
    void aGeneratorsTemplateOverlaysTheSetsAndThePatchComesLast() {
        ObjectNode app = expand("""
                goTemplate: true
                generators:
                  - list:
                      elements: [{env: prod, prune: true, replicas: 3, files: [a.yaml, b.yaml]}]
                      template:
                        metadata: {namespace: other, labels: {"{{.env}}": own}}
                        spec: {project: "", destination: {}, source: {repoURL: "", path: "overlays/{{.env}}"}}
                template:
                  metadata: {labels: {team: shop}}
                  spec: {source: {helm: {valueFiles: [old.yaml], valuesObject: {host: "{{.env}}.example.com", gone: 1}}}}
                templatePatch: |
                  metadata: {finalizers: [example.com/own]}
                  operation: {sync: {}}
                  spec:
                    project: admin
                    source:
                      helm:
                        valuesObject: {replicas: {{.replicas}}, gone: null}
                        valueFiles: {{- toYaml .files | nindent 8}}
                    {{- if .prune}}
                    syncPolicy: {automated: {prune: {{.prune}} }}
                    {{- end}}
                """).get(0);

        assertThat(Json.sorted(app)).isEqualTo(Json.sorted(yaml("""
                apiVersion: argoproj.io/v1alpha1
                kind: Application
                metadata:
                  name: app
                  namespace: argocd
                  labels: {team: shop, prod: own}
                  finalizers: [example.com/own, resources-finalizer.argocd.argoproj.io]
                spec:
                  project: default
                  destination: {name: in-cluster, namespace: shop}
                  syncPolicy: {automated: {prune: true}}
                  source:
                    repoURL: https://git.example.com/shop.git
                    path: overlays/prod
                    helm: {valueFiles: [a.yaml, b.yaml], valuesObject: {host: prod.example.com, replicas: 3}}
                """)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "x\nspec:\n  destination: {namespace: kube-system}",
                "a\", b: \"c",
                "it's",
                "a # b",
                "k: v",
                "[a]",
                "*a",
                "&a b",
                "- a",
                "$1\\n",
                " a ",
                "{{.v}}",
                "---"
            })
    void aValueInAPatchStaysOneString(String value) {
        for (String tag : List.of(
                "{{v}}",
                "\"{{v}}\"",
                "'{{v}}'",
                "{{.v}}",
                "\"{{.v}}\"",
                "{{quote .v}}",
                "{{toJson .v}}",
                "{{printf \"%s\" .v | lower}}",
                "{{$x := .v}}{{$x}}",
                "{{b64enc .v | b64dec}}")) {
            ObjectNode spec = Json.object()
                    .put("goTemplate", tag.contains(".v"))
                    .put("templatePatch", "metadata:\n  annotations:\n    out: " + tag + "\n");
            spec.set(
                    "generators",
                    Binder.tree(List.of(Map.of("list", Map.of("elements", List.of(Map.of("v", value)))))));

            ObjectNode app = expand(spec.toString()).get(0);

            assertThat(ObjectMeta.of(app).annotations()).as(tag).isEqualTo(Map.of("out", value));
            assertThat(Json.text(app, "spec", "destination", "namespace")).isEqualTo("shop");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            goTemplate: false | resources-finalizer.argocd.argoproj.io
            syncPolicy: {preserveResourcesOnDeletion: true} | ''
            template: {metadata: {finalizers: [example.com/own]}} | example.com/own
            """)
    void workloadsDieWithTheirApplicationUnlessTheSetSaysOtherwise(String field, String finalizers) {
        ObjectNode app =
                expand("generators: [{list: {elements: [{}]}}]\n" + field).get(0);
        assertThat(String.join(",", ObjectMeta.of(app).finalizers())).isEqualTo(finalizers);
    }
}
