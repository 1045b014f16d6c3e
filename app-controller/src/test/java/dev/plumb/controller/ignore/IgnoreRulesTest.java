package dev.plumb.controller.ignore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plumb.api.config.Installation;
import dev.plumb.api.json.Binder;
import dev.plumb.api.model.GroupKind;
import dev.plumb.api.model.IgnoreDifference;
import dev.plumb.api.model.ResourceKey;
import dev.plumb.api.yaml.Yaml;
import dev.plumb.controller.customization.Installed;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class IgnoreRulesTest {
    private static final ResourceKey WEB = new ResourceKey("apps", "Deployment", "shop", "web");
    private static final JsonNode OBJECT = Yaml.read("""
        metadata: {annotations: {a/b: x, own: y}}
        spec:
          replicas: 3
          containers:
          - {name: app, image: a, ports: [{containerPort: 80, name: http}]}
          - {name: proxy, image: p}
        """, "object");
    private static final JsonNode MANAGED = Yaml.read("""
        - manager: git
          fieldsV1: {f:spec: {f:containers: {'k:{"name":"app"}': {.: {}, f:name: {}, f:ports: {
            'k:{"containerPort":80,"protocol":"TCP"}': {.: {}, f:containerPort: {}}}}}}}
        - manager: scaler
          fieldsV1: {f:spec: {f:replicas: {}, f:absent: {}}, f:metadata: {f:annotations: {.: {}, f:a/b: {}}}}
        - manager: injector
          fieldsV1: {f:spec: {f:containers: {'k:{"name":"proxy"}': {.: {}, f:name: {}, f:image: {}},
            'k:{"name":"app"}': {.: {}, f:name: {}, f:image: {}, f:ports: {'k:{"containerPort":80,"protocol":"TCP"}': {f:name: {}}}}}}}
        """, "managed fields");

    private static IgnoreRules rules(String rule) {
        return IgnoreRules.of(
                Installed.withSettings(),
                List.of(Binder.read(Yaml.read("{" + rule + "}", "rule"), IgnoreDifference.class)));
    }

    private static String paths(IgnoreRules rules) {
        return rules.paths(WEB, OBJECT, MANAGED).stream()
                .map(path -> String.join(".", path))
                .collect(Collectors.joining(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
        jsonPointers: [/spec/replicas, /spec/absent, /spec/containers/9]                         => spec.replicas
        jsonPointers: [/metadata/annotations/a~1b, /spec/containers/1/image]                     => metadata.annotations.a/b spec.containers.1.image
        jqPathExpressions: ['.spec.containers[] | select(.name == "proxy")']                     => spec.containers.1
        jqPathExpressions: ['.spec.containers[]?.ports[]?.name', '.metadata.annotations["own"]'] => spec.containers.0.ports.0.name metadata.annotations.own
        jqPathExpressions: ['.spec.containers[] | select(.name | test("^PR"; "i")).image']       => spec.containers.1.image
        jqPathExpressions: ['.spec.containers[] | select(.name | capture("(?P<x>p+)").x == "pp")'] => spec.containers.0
        jqPathExpressions: ['.spec.containers[-1].name', '.spec.containers[:1]']                 => spec.containers.1.name spec.containers.0
        jqPathExpressions: ['.. | .replicas?']                                                   => spec.replicas
        jqPathExpressions: ['.spec.volumes[].name', '.']                                         => ``
        managedFieldsManagers: [scaler]                                                          => spec.replicas metadata.annotations.a/b
        managedFieldsManagers: [injector]                => spec.containers.1 spec.containers.0.image spec.containers.0.ports.0.name
        """)
    void selectsFieldsThatExist(String rule, String expected) {
        assertThat(paths(rules("group: apps, kind: Deployment, " + rule))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        group: "*", kind: "*"                               | true
        kind: Deployment                                    | false
        group: apps, kind: Deployment, name: web            | true
        group: apps, kind: Deployment, name: "w*"           | false
        group: apps, kind: Deployment, namespace: bank      | false
        """)
    void selectsObjects(String rule, boolean applies) {
        assertThat(rules(rule).appliesTo(WEB)).isEqualTo(applies);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
        jsonPointers: [spec/replicas]                                    => does not start with /
        jqPathExpressions: ['.spec[']                                    => syntax
        jqPathExpressions: ['.a) | (.b']                                 => syntax
        jqPathExpressions: ['.[env.HOME]']                               => does not exist
        jqPathExpressions: ['def f: f; f']                               => nests too deeply
        jqPathExpressions: ['.[try ([range(1e12)] | length) catch 0]']   => exceeded the limit
        jqPathExpressions: ['.["x" * 2e9]']                              => exceeded the limit
        """)
    void aMalformedOrRunawayRuleIsAProblem(String rule, String cause) {
        assertThatThrownBy(() -> paths(rules("group: apps, kind: Deployment, " + rule)))
                .hasMessageContaining("ignoreDifferences for Deployment shop/web")
                .hasMessageContaining(cause);
    }

    @Test
    void jqIsBoundedEvenWhereItCallsNoFunction() {
        String doubling = ".[[" + "(1,1) | ".repeat(60) + ".[]?] | length]";

        assertThatThrownBy(() -> FieldSelection.select(OBJECT, List.of(), List.of(doubling)))
                .hasMessageContaining("exceeded the limit");
    }

    @Test
    void systemWideRulesJoinAnApplicationsOwn() {
        Installation installation = Installed.withSettings(
                "resource.customizations.ignoreDifferences.all", "jsonPointers: [/metadata]",
                "resource.customizations.ignoreDifferences.Service", "jsonPointers: [/spec]",
                "resource.customizations", "apps/Deployment: {ignoreDifferences: 'jsonPointers: [/spec/replicas]'}");

        assertThat(paths(IgnoreRules.of(installation, List.of()))).isEqualTo("metadata spec.replicas");
    }

    @Test
    void removalReadsEveryIndexAsItWasBefore() {
        JsonNode object = Yaml.read("{list: [a, b, {k: 1, j: 2}]}", "object");

        FieldSelection.remove(object, List.of(List.of("list", "0"), List.of("list", "1"), List.of("list", "2", "k")));

        assertThat(object).hasToString("{\"list\":[{\"j\":2}]}");
    }

    @ParameterizedTest
    @CsvSource({
        "'', Event, https://a, true",
        "metrics.k8s.io, PodMetrics, https://a, true",
        "x.cilium.io, Identity, https://a, true",
        "apps, Deployment, https://a, false",
        "apps, Deployment, https://edge, false",
        "apps, DaemonSet, https://edge, true",
        "'', Pod, https://edge, true"
    })
    void exclusionWinsAndInclusionsBindOnlyTheirClusters(String group, String kind, String server, boolean excluded) {
        ResourceFilter filter = ResourceFilter.of(Installed.withSettings(
                "resource.exclusions", "[{apiGroups: ['*.cilium.io'], kinds: ['*']}, {kinds: [DaemonSet]}]",
                "resource.inclusions", "[{apiGroups: [apps], clusters: ['*edge']}]"));

        assertThat(filter.excludes(new GroupKind(group, kind), server)).isEqualTo(excluded);
    }

    @ParameterizedTest
    @CsvSource({"'', ALL", "'ignoreResourceStatusField: crd', CRD", "'ignoreResourceStatusField: off', NONE"})
    void readsWhoseStatusIsIgnored(String setting, CompareOptions.IgnoredStatus expected) {
        assertThat(CompareOptions.of(Installed.withSettings("resource.compareoptions", setting))
                        .ignoredStatus())
                .isEqualTo(expected);
    }
}
