package dev.plumb.cli.takeover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.config.ArgoCdComponent;
import dev.plumb.api.config.Settings;
import dev.plumb.api.json.Json;
import dev.plumb.api.json.MergePatch;
import dev.plumb.api.yaml.Yaml;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class SwitchPlanTest {
    private static final InstallManifests MANIFESTS = InstallManifests.read(Path.of("../manifests"));

    @Test
    void argoCdsControllersStopBeforeAnythingOfPlumbsStartsAndPlumbsControllerStartsLast() {
        SwitchPlan plan = plan(workload("argocd-notifications-controller", "{}"), workload("argocd-redis", "{}"));

        assertThat(plan.toPlumb(install(SwitchPlan.Reach.WHOLE_CLUSTER)))
                .map(step -> step.describe().replaceAll(",.*| \\(.*", ""))
                .containsExactly(
                        "Apply Role cd/plumb-switch",
                        "Apply RoleBinding cd/plumb-switch",
                        "Apply ClusterRole plumb-switch-cd",
                        "Apply ClusterRoleBinding plumb-switch-cd",
                        "Create Secret cd/plumb-repo-server-key",
                        "Apply Service cd/plumb-repo-server",
                        "Stop Deployment cd/argocd-application-controller",
                        "Stop Deployment cd/argocd-notifications-controller",
                        "Start Deployment cd/plumb-repo-server",
                        "Start Deployment cd/plumb-server",
                        "Stop Deployment cd/argocd-server",
                        "Stop Deployment cd/argocd-repo-server",
                        "Start Deployment cd/plumb-controller");
        assertThat(plan.toPlumb(install(SwitchPlan.Reach.SOME_NAMESPACES)))
                .noneMatch(step -> step.describe().contains("ClusterRole"));
    }

    @ParameterizedTest(name = "{1} of {0} ready with {2}, beside {3} of Argo CD")
    @CsvSource({
        "2, 0, plumb:1, 1, Stop Start",
        "2, 1, plumb:1, 1, Start",
        "2, 1, plumb:0, 1, Stop Start",
        "2, 1, plumb:0, 0, Start",
        "0, 0, plumb:0, 1, Start"
    })
    void podsOfAnEarlierTryMakeRoomUnlessTheyStayOrServeAlone(
            int replicas, int ready, String image, int argoCds, String steps) {
        Workload earlierTry = workload("plumb-repo-server", """
                metadata: {labels: {plumb.dev/replaces: repo-server}}
                spec: {replicas: %d, template: {spec: {containers: [{image: '%s'}]}}}
                status: {readyReplicas: %d}
                """.formatted(replicas, image, ready));
        var plan = new SwitchPlan(
                "cd",
                List.of(
                        earlierTry,
                        workload("argocd-repo-server", "spec: {replicas: " + argoCds + "}"),
                        workload("argocd-application-controller", "{}")));

        assertThat(plan.toPlumb(install(SwitchPlan.Reach.WHOLE_CLUSTER)))
                .map(SwitchStep::describe)
                .filteredOn(step -> step.contains("Deployment cd/plumb-repo-server"))
                .map(step -> step.substring(0, step.indexOf(' ')))
                .containsExactly(steps.split(" "));
    }

    @Test
    void onTheWayBackPlumbsControllerStopsFirstAndArgoCdsStartsLast() {
        SwitchPlan plan = plan(
                replacementWithOneReady("server", 1),
                workload("plumb-controller", "metadata: {labels: {plumb.dev/replaces: application-controller}}"));

        assertThat(stepsBack(plan))
                .containsExactly(
                        "Stop plumb-controller",
                        "Start argocd-repo-server",
                        "Start argocd-server",
                        "Stop plumb-server",
                        "Start argocd-application-controller");
    }

    @Test
    void onTheWayBackAnUpgradeThatIsStuckMakesRoom() {
        SwitchPlan plan = plan(replacementWithOneReady("server", 2), replacementWithOneReady("repo-server", 2));

        assertThat(stepsBack(plan))
                .containsExactly(
                        "Stop plumb-repo-server",
                        "Start argocd-repo-server",
                        "Stop plumb-server",
                        "Start argocd-server",
                        "Start argocd-application-controller");
    }

    @ParameterizedTest(name = "{0} replicas, marked {1}")
    @CsvSource({"3, , 3, false", "0, 3, 3, true", "2, 3, 2, false", "0, , 0, false"})
    void aCountThatWasRecordedHoldsUntilSomebodyScalesUp(int replicas, String mark, long usual, boolean begun) {
        Workload controller = workload(
                "argocd-application-controller",
                "{spec: {replicas: %d}, metadata: {annotations: {state.plumb.dev/stopped-replicas: %s}}}"
                        .formatted(replicas, mark == null ? "null" : "'" + mark + "'"));

        assertThat(controller.usualReplicas()).isEqualTo(usual);
        assertThat(new SwitchPlan("cd", List.of(controller)).hasBegun()).isEqualTo(begun);
    }

    @ParameterizedTest(name = "{0} with {1}")
    @CsvSource(delimiter = '|', textBlock = """
            plumb                            | {}                                                                   | that plumb switch did not make
            old-argocd-server                | {}                                                                   | more than one server
            argocd-applicationset-controller | metadata: {ownerReferences: [{kind: ArgoCD, name: a, controller: true}]} | belongs to ArgoCD a
            """)
    void refusesWhatItCannotSwitchSafely(String name, String patch, String cause) {
        assertThatThrownBy(() -> plan(workload(name, patch)).toPlumb(install(SwitchPlan.Reach.WHOLE_CLUSTER)))
                .hasMessageContaining(cause);
    }

    @Test
    void doesNotStopPlumbWhereArgoCdIsGone() {
        var retired = new SwitchPlan(
                "cd",
                List.of(workload(
                        "plumb-controller", "metadata: {labels: {plumb.dev/replaces: application-controller}}")));

        assertThatThrownBy(retired::back).hasMessageContaining("has no Deployment or StatefulSet");
        assertThatThrownBy(() -> plan().back()).hasMessageContaining("has changed nothing");
    }

    @Test
    void aReplacementKeepsSidecarsVolumesAndPortsButNotArgoCdsVariables() {
        Workload original = workload("argocd-repo-server", """
                spec:
                  template:
                    spec:
                      automountServiceAccountToken: false
                      initContainers: [{name: copyutil}]
                      volumes: [{name: tmp}, {name: plugins}]
                      containers:
                        - {name: cdk8s, image: plugin}
                        - name: repo-server
                          command: [argocd-repo-server]
                          ports: [{name: repo-server, containerPort: 9081}, {name: metrics, containerPort: 9084}]
                          env: [{name: REDIS_PASSWORD}, {name: ARGOCD_LOG_FORMAT}, {name: HTTPS_PROXY}, {name: ARGOCD_EXEC_TIMEOUT}]
                          volumeMounts: [{name: tmp, mountPath: /tmp}, {name: plugins, mountPath: /plugins}]
                """);

        JsonNode pod = new Replacement(MANIFESTS.container(), "plumb:1", new Settings("", Map.of()))
                .of(ArgoCdComponent.REPO_SERVER, original)
                .object()
                .at("/spec/template/spec");

        assertThat(each(pod.path("containers"), "image")).containsExactly("plumb:1", "plugin");
        assertThat(each(pod.path("initContainers"), "name")).containsExactly("copyutil");
        assertThat(each(pod.path("volumes"), "name")).containsExactly("tmp", "plugins", "plumb-work", "plumb-key");
        assertThat(pod.path("automountServiceAccountToken").booleanValue()).isFalse();
        assertThat(pod.toString())
                .as("OpenShift refuses ids that it has not assigned")
                .doesNotContain("runAsUser", "runAsGroup", "fsGroup");
        JsonNode plumb = pod.at("/containers/0");
        assertThat(each(plumb.path("env"), "name"))
                .containsExactly("HTTPS_PROXY", "ARGOCD_EXEC_TIMEOUT", "PLUMB_NAMESPACE", "HOME");
        assertThat(ArgoCdComponent.commandLine(plumb))
                .startsWith("serve")
                .contains("--repo-port=9081", "--metrics-port=9084");
        assertThat(plumb.at("/readinessProbe/httpGet/port").intValue()).isEqualTo(9084);
        assertThat(Replacement.repoService(original)
                        .at("/spec/ports/0/targetPort")
                        .intValue())
                .isEqualTo(9081);
    }

    private static List<String> stepsBack(SwitchPlan plan) {
        return plan.back().stream()
                .map(step -> step.describe().replaceAll("Deployment cd/| \\(.*", ""))
                .toList();
    }

    private static Workload replacementWithOneReady(String component, int pods) {
        return workload("plumb-" + component, """
                metadata: {labels: {plumb.dev/replaces: %s}}
                status: {replicas: %d, updatedReplicas: 1, readyReplicas: 1}
                """.formatted(component, pods));
    }

    private static List<String> each(JsonNode list, String field) {
        return list.valueStream().map(entry -> Json.text(entry, field)).toList();
    }

    private static SwitchPlan.Install install(SwitchPlan.Reach reach) {
        return new SwitchPlan.Install(MANIFESTS, "plumb:1", new Settings("", Map.of()), reach);
    }

    private static SwitchPlan plan(Workload... more) {
        List<Workload> all = new ArrayList<>(List.of(more));
        List.of("argocd-server", "argocd-repo-server", "argocd-application-controller")
                .forEach(name -> all.add(workload(name, "{}")));
        return new SwitchPlan("cd", all);
    }

    private static Workload workload(String name, String patch) {
        JsonNode plain = Yaml.read("""
                {apiVersion: apps/v1, kind: Deployment, metadata: {namespace: cd, name: %s},
                 spec: {template: {spec: {containers: [{name: main}]}}}}
                """.formatted(name), name);
        return new Workload(ApiType.DEPLOYMENT, MergePatch.apply(plain, Yaml.read(patch, name)));
    }
}
