package dev.plumb.api.project;

import static dev.plumb.api.project.Projects.EDGE;
import static dev.plumb.api.project.Projects.application;
import static dev.plumb.api.project.Projects.configMap;
import static dev.plumb.api.project.Projects.project;
import static dev.plumb.api.project.Projects.rules;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plumb.api.cluster.Cluster;
import dev.plumb.api.config.Installation;
import dev.plumb.api.model.AppProject;
import dev.plumb.api.model.Names;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.model.ResourceKey;
import dev.plumb.api.yaml.Yaml;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class ProjectRulesTest {
    private static final JsonNode IMPERSONATING =
            configMap("argocd-cm", "application.sync.impersonation.enabled", "true");

    @ParameterizedTest(name = "{0} on {1} is {2}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        []                                        | https://h/org/a       | false
        ['*']                                     | https://h/org/a       | true
        ['https://h/org/*']                       | https://H/Org/a.git   | true
        ['https://h/*']                           | https://h/org/a       | false
        ['https://h/**']                          | https://h/org/a       | true
        ['git@h:org/*']                           | ssh://git@h/org/a     | true
        ['git@h:org/*']                           | https://h/org/a       | false
        ['https://h/org/{a,b}']                   | https://h/org/a       | false
        ['*', '!https://h/org/a']                 | https://h/org/A.git   | false
        ['https://h/org/a', '!https://h/org/b']   | https://elsewhere/c   | true
        """)
    void judgesSources(String list, String url, boolean permitted) {
        assertThat(rules("sourceRepos: " + list).checkSource(url).isEmpty()).isEqualTo(permitted);
    }

    @ParameterizedTest(name = "{0} on {1} is {2}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        ``                                                                       | shop | false
        {server: '*', namespace: '*'}                                            | ``   | true
        {server: 'https://*', namespace: 'sh*'}                                  | shop | true
        {name: edge, namespace: shop}                                            | shop | true
        {name: edge, namespace: shop}                                            | bank | false
        {server: '*', namespace: '*'}, {name: '!edge', namespace: bank}          | shop | false
        {server: '*', namespace: '*'}, {server: '!https://edge', namespace: bank}| shop | true
        {server: '*', namespace: '*'}, {server: '!https://edge', namespace: shop}| shop | false
        {server: '*', namespace: '*'}, {server: '*', namespace: '!shop'}         | shop | false
        {server: '*', namespace: '*'}, {name: edge, namespace: '!shop'}          | shop | true
        """)
    void judgesDestinations(String entries, String namespace, boolean permitted) {
        assertThat(rules("destinations: [" + entries + "]")
                        .checkDestination(EDGE, namespace)
                        .isEmpty())
                .isEqualTo(permitted);
    }

    @ParameterizedTest(name = "{0} on {1}/{2} in {3} is {4}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        ``                                                                | apps | Deployment | shop | true
        ``                                                                | ``   | Namespace  | ``   | false
        namespaceResourceWhitelist: []                                    | apps | Deployment | shop | false
        namespaceResourceWhitelist: [{group: '', kind: '*'}]              | apps | Deployment | shop | false
        namespaceResourceBlacklist: [{group: '*', kind: 'Sec*'}]          | ``   | Secret     | shop | false
        clusterResourceWhitelist: [{group: '*', kind: '*'}]               | ``   | Namespace  | ``   | true
        clusterResourceWhitelist: [{group: '', kind: '*', name: 'w?b'}]   | ``   | Namespace  | ``   | true
        clusterResourceWhitelist: [{group: '', kind: '*', name: 'db-*'}]  | ``   | Namespace  | ``   | false
        clusterResourceWhitelist: [{group: '', kind: '*'}], clusterResourceBlacklist: [{group: '', kind: '*', name: web}] | `` | Namespace | `` | false
        """)
    void judgesKinds(String lists, String group, String kind, String namespace, boolean permitted) {
        assertThat(rules(lists).permitsKind(new ResourceKey(group, kind, namespace, "web")))
                .isEqualTo(permitted);
    }

    @Test
    void refusesInArgoCdsWords() {
        ProjectRules rules = rules("");

        assertThat(Stream.of(
                                rules.checkApplicationNamespace(new ObjectName("apps", "web")),
                                rules.checkSource("https://me:hunter2@h/a"),
                                rules.checkDestination(
                                        EDGE, application("shop").spec().destination()),
                                rules.checkResource(EDGE, new ResourceKey("", "Namespace", "", "shop")),
                                rules.checkResource(EDGE, new ResourceKey("", "Pod", "shop", "web")))
                        .map(problem -> problem.orElseThrow().text()))
                .containsExactly(
                        "application 'web' in namespace 'apps' is not permitted to use project 'team'",
                        "application repo https://*****@h/a is not permitted in project 'team'",
                        "application destination server 'edge' and namespace 'shop' do not match any of the allowed destinations in project 'team'",
                        "resource :Namespace is not permitted in project team",
                        "namespace shop is not permitted in project 'team'");
        assertThatThrownBy(() -> ProjectRules.of(Installation.of("argocd", List.of()), ""))
                .hasMessage("Application referencing project default which does not exist");
    }

    @Test
    void scopedSecretsAddToTheirProject() {
        ObjectNode cluster = new Cluster(
                        "edge", "https://edge", "edge", List.of("shop"), false, "team", Map.of(), Map.of(), "")
                .toSecret("argocd");
        JsonNode repository = Yaml.read(
                "{apiVersion: v1, kind: Secret, metadata: {name: r, labels: {" + Names.SECRET_TYPE
                        + ": repository}}, data: {project: dGVhbQ==, url: aHR0cHM6Ly9oL2E=}}",
                "secret");
        ProjectRules rules = rules(
                "permitOnlyProjectScopedClusters: true, destinations: [{server: '*', namespace: web}]",
                cluster,
                repository);

        assertThat(rules.checkSource("https://h/a")).isEmpty();
        assertThat(rules.checkDestination(EDGE, "shop")).isEmpty();
        assertThat(rules.checkDestination(EDGE, "bank")).isPresent();
        assertThat(rules.checkDestination(Cluster.HOME, "web")).isPresent();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        [{projectName: base, labelSelector: {matchLabels: {tier: team}}}]                                | true
        [{projectName: base, labelSelector: {matchLabels: {tier: other}}}]                               | false
        [{projectName: gone, labelSelector: {matchLabels: {tier: other}}}, {projectName: base}]          | true
        [{projectName: gone}, {projectName: base}]                                                       | false
        [{projectName: base, labelSelector: {matchExpressions: [{key: a, operator: Odd}]}}, {projectName: base}] | false
        """)
    void inheritsFromMatchingGlobalProjects(String setting, boolean inherits) {
        ProjectRules rules = rules(
                "",
                configMap("argocd-cm", "globalProjects", setting),
                project(
                        "base",
                        "sourceRepos: ['*'], sourceNamespaces: ['*'], namespaceResourceWhitelist: [{group: apps, kind: '*'}]"));

        assertThat(rules.checkSource("https://h/a").isEmpty()).isEqualTo(inherits);
        assertThat(rules.permitsKind(new ResourceKey("", "Pod", "shop", "web"))).isNotEqualTo(inherits);
        assertThat(rules.project().spec().sourceNamespaces()).isEmpty();
    }

    @Test
    void applicationsElsewhereMustPassTwoLists() {
        Installation installation = Installation.of(
                "argocd", List.of(configMap("argocd-cmd-params-cm", "application.namespaces", "team-*, /^ops/")));

        assertThat(Stream.of("argocd", "team-a", "ops-1", "dev-ops")
                        .filter(name -> ProjectRules.watchesNamespace(installation, name)))
                .containsExactly("argocd", "team-a", "ops-1");
        assertThat(rules("sourceNamespaces: ['team-*']").checkApplicationNamespace(new ObjectName("team-a", "web")))
                .isEmpty();
        assertThat(rules("").checkApplicationNamespace(new ObjectName("argocd", "web")))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"deployer, shop, shop:deployer", "ops:deployer, shop, ops:deployer", "deployer, '', apps:deployer"})
    void impersonatesTheFirstMatchingAccount(String account, String namespace, String expected) {
        ProjectRules rules = rules(
                "destinationServiceAccounts: [{server: other, namespace: '*', defaultServiceAccount: x},"
                        + " {server: '*', namespace: '*', defaultServiceAccount: '" + account + "'}]",
                IMPERSONATING);

        assertThat(rules.serviceAccount(EDGE, application(namespace))).isEqualTo("system:serviceaccount:" + expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "{server: '*', namespace: '*', defaultServiceAccount: 'a*'}",
                "{server: '*', namespace: '*', defaultServiceAccount: ' '}",
                "{server: '[', defaultServiceAccount: a}, {server: '*', namespace: '*', defaultServiceAccount: a}"
            })
    void impersonationNeverFallsBack(String entries) {
        String spec = "destinationServiceAccounts: [" + entries + "]";

        assertThatThrownBy(() -> rules(spec, IMPERSONATING).serviceAccount(EDGE, application("shop")))
                .hasMessageStartingWith("failed to find a matching service account to impersonate");
        assertThat(rules(spec).serviceAccount(EDGE, application("shop"))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "'', ConfigMap, stray, true",
        "'', ConfigMap, kube-root-ca.crt, false",
        "'', ServiceAccount, default, false",
        "'', Service, kubernetes, true",
        "'', ConfigMap, tmp-1, false",
        "apps, Deployment, tmp-1, true",
        "'', Secret, stray, false"
    })
    void watchesOrphansThatAreNotExempt(String group, String kind, String name, boolean watched) {
        ResourceKey key = new ResourceKey(group, kind, "shop", name);

        assertThat(rules(
                                "orphanedResources: {ignore: [{name: 'tmp-*'}]}, namespaceResourceBlacklist: [{group: '', kind: Secret}]")
                        .watchesOrphan(key))
                .isEqualTo(watched);
        assertThat(rules("").watchesOrphan(key)).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        sourceRepos: [a, a]                                                                        | listed twice
        destinations: [{server: '*', namespace: '!*'}]                                             | forbids everything
        syncWindows: [{kind: deny, schedule: '* * * * *', duration: 1h}]                           | selects nothing
        syncWindows: [{kind: deny, schedule: '* * * * 7', duration: 1h, clusters: [a]}]            | day of week
        syncWindows: [{kind: block, schedule: '* * * * *', duration: 1h, clusters: [a]}]           | allow or deny
        signatureKeys: [{keyID: abc}]                                                              | not a key id
        roles: [{name: ci, policies: ['p, proj:team:ci, applications, sync, other/*, allow']}]     | must start with team/
        roles: [{name: ci, policies: ['p, role:admin, applications, sync, team/*, allow']}]        | subject
        roles: [{name: ci, policies: ['p, proj:team:ci, projects, update, team/*, allow']}]        | resource
        """)
    void validationNamesWhatIsWrong(String spec, String cause) {
        assertThat(ProjectValidation.problems(AppProject.of(project("team", spec))))
                .singleElement()
                .satisfies(problem ->
                        assertThat(problem.text()).startsWith("project team: ").contains(cause));
    }

    @Test
    void theDefaultProjectIsValidAndAllowsEverything() {
        ProjectRules rules = ProjectRules.of(Installation.of("argocd", List.of(DefaultProject.object("argocd"))), "");

        assertThat(ProjectValidation.problems(rules.project())).isEmpty();
        assertThat(rules.checkSource("git@h:a/b")).isEmpty();
        assertThat(rules.checkResource(EDGE, new ResourceKey("", "Namespace", "", "shop")))
                .isEmpty();
    }
}
