package dev.plumb.api.request;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.json.MergePatch;
import dev.plumb.api.model.Application;
import dev.plumb.api.model.Names;
import dev.plumb.api.model.ObjectMeta;
import dev.plumb.api.yaml.Yaml;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class AppRequestsTest {
    private static final String AUTOMATED = "{spec: {syncPolicy: {automated: {}}}}";
    private static final String TWO_SOURCES = "{spec: {sources: [{repoURL: a, targetRevision: v1}, {repoURL: b}]}}";

    private static Application app(String changes) {
        JsonNode base = Yaml.read("""
                metadata: {name: shop, namespace: argocd, resourceVersion: "7"}
                spec:
                  source: {repoURL: repo, targetRevision: main}
                  syncPolicy: {syncOptions: [CreateNamespace=true], retry: {limit: 3}}
                status:
                  history:
                  - {id: 4, revision: abc, source: {repoURL: old}, deployedAt: "2030-01-01T00:00:00Z"}
                """, "base");
        return Application.of(MergePatch.apply(base, Yaml.read(changes, "changes")));
    }

    private static ObjectNode sync(String changes, String request) {
        return AppRequests.sync(app(changes), Binder.read(Yaml.read(request, "request"), SyncRequest.class), "ann");
    }

    private static void assertJson(JsonNode actual, String yaml) {
        assertThat(Json.sorted(actual))
                .hasToString(Json.sorted(Yaml.read(yaml, "expected")).toString());
    }

    @Test
    void syncTakesOptionsAndRetryFromTheSpecAndIsConditional() {
        assertJson(sync("{}", "{prune: true}"), """
                metadata: {resourceVersion: "7"}
                operation:
                  initiatedBy: {username: ann}
                  retry: {limit: 3}
                  sync: {prune: true, syncOptions: [CreateNamespace=true]}
                """);
    }

    @Test
    void aRequestsOwnOptionsAndRetryWinEvenWhenEmpty() {
        assertJson(
                sync("{}", "{syncOptions: {}, retryStrategy: {}}").path("operation"),
                "{initiatedBy: {username: ann}, sync: {}}");
    }

    @Test
    void syncForgetsTheLastOperation() {
        ObjectNode patch = sync("{status: {operationState: {phase: Failed, startedAt: '2030-01-01T00:00:00Z'}}}", "{}");
        assertJson(patch.path("status"), "{operationState: null}");
    }

    @Test
    void sourcesThatARequestLeavesOutKeepTheirTarget() {
        assertJson(
                sync(TWO_SOURCES, "{revisions: [dev], sourcePositions: [2]}").at("/operation/sync/revisions"),
                "[v1, dev]");
    }

    static Stream<Arguments> refusals() {
        return Stream.of(
                Arguments.of("{operation: {sync: {}}}", "{}", "another operation"),
                Arguments.of("{metadata: {deletionTimestamp: '2030-01-01T00:00:00Z'}}", "{}", "being deleted"),
                Arguments.of(AUTOMATED, "{revision: dev}", "auto-sync currently set to main"),
                Arguments.of(AUTOMATED, "{manifests: ['{}']}", "local manifests"),
                Arguments.of(TWO_SOURCES, "{revision: dev}", "2 sources"),
                Arguments.of(TWO_SOURCES, "{revisions: [dev], sourcePositions: [3]}", "no source at position 3"),
                Arguments.of(TWO_SOURCES, "{revisions: [dev]}", "needs one source position"));
    }

    @ParameterizedTest
    @MethodSource("refusals")
    void refusesWhatCannotBeDone(String changes, String request, String cause) {
        assertThatThrownBy(() -> sync(changes, request)).hasMessageContaining(cause);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"{revision: main} | main", "{revision: dev, dryRun: true} | dev"})
    void automationAllowsItsOwnTargetAndAnyDryRun(String request, String revision) {
        assertThat(Json.text(sync(AUTOMATED, request), "operation", "sync", "revision"))
                .isEqualTo(revision);
    }

    @Test
    void rollbackUsesTheEntrysSourceAndSkipsHooks() {
        assertJson(
                AppRequests.rollback(app("{}"), new RollbackRequest(4, false, false), "ann")
                        .at("/operation/sync"),
                "{revision: abc, source: {repoURL: old}, syncOptions: [CreateNamespace=true], syncStrategy: {apply: {}}}");
        assertThatThrownBy(() -> AppRequests.rollback(app("{}"), new RollbackRequest(5, false, false), "ann"))
                .hasMessageContaining("no entry 5");
        assertThatThrownBy(() -> AppRequests.rollback(app(AUTOMATED), new RollbackRequest(4, false, false), "ann"))
                .hasMessageContaining("auto-sync");
    }

    @Test
    void terminateStopsARunningOperationAndWithdrawsAWaitingOne() {
        Application running =
                app("{operation: {}, status: {operationState: {phase: Running, startedAt: '2030-01-01T00:00:00Z'}}}");
        assertJson(AppRequests.terminate(running).path("status"), "{operationState: {phase: Terminating}}");
        assertThat(AppRequests.terminate(app("{operation: {}}"))
                        .path("operation")
                        .isNull())
                .isTrue();
        assertThatThrownBy(() -> AppRequests.terminate(app("{}"))).hasMessageContaining("no operation");
    }

    @ParameterizedTest(name = "{1} turns {0} into {2}")
    @CsvSource(delimiter = '|', textBlock = """
            [other]               | DEFAULT    | [other, R]
            [R/background]        | DEFAULT    | [R/background]
            [R, other]            | BACKGROUND | [other, R/background]
            [R/foreground, other] | NONE       | [other]
            [R]                   | NONE       | []
            """)
    void deletionSetsOnlyItsOwnFinalizer(String before, Cascade cascade, String after) {
        Application app = app("{metadata: {finalizers: " + before.replace("R", Names.RESOURCES_FINALIZER) + "}}");
        ObjectNode patched = MergePatch.apply(Binder.write(app), AppRequests.prepareDeletion(app, cascade));
        assertJson(patched.at("/metadata/finalizers"), after.replace("R", Names.RESOURCES_FINALIZER));
    }

    @Test
    void confirmationApprovesThePausedListAlone() {
        Application app = app("{metadata: {annotations: {" + Names.PAUSED_DELETION + ": digest}}}");
        ObjectNode patch = AppRequests.confirmDeletion(app.metadata(), Instant.parse("2030-01-01T00:00:00.5Z"));
        assertThat(ObjectMeta.of(patch).resourceVersion()).isEqualTo("7");
        assertThat(ObjectMeta.of(patch).annotations())
                .isEqualTo(Map.of(Names.APPROVED_DELETION, "digest", Names.DELETION_APPROVED, "2030-01-01T00:00:00Z"));
    }
}
