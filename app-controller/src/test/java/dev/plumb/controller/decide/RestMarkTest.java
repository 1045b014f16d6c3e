package dev.plumb.controller.decide;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.config.Installation;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.Application;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.yaml.Yaml;
import dev.plumb.controller.live.LiveObject;
import dev.plumb.controller.live.Tracking;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class RestMarkTest {
    private static final Tracking TRACKING = new Tracking(Tracking.Method.ANNOTATION, "instance", "");
    private static final Installation INSTALLATION = Installation.of("argocd", List.of());

    private final Situation shop = Situation.selfHealing();

    @ParameterizedTest(name = "{0}: {1}")
    @CsvSource(delimiter = '|', textBlock = """
            ConfigMap a SAME                     | true
            Deployment a SAME PROGRESSING        | true
            Deployment a SAME DEGRADED           | false
            ConfigMap a DIFFERENT                | false
            ConfigMap a EXTRANEOUS               | false
            Job a NOT_COMPARED hook=PreSync held | false
            """)
    void onlyAnApplicationWithNothingLeftToDoIsMarked(String object, boolean marked) {
        assertThat(RestMark.mayHold(mark(object).app())).isEqualTo(marked);
    }

    @Test
    void itIsNeverTheReasonForAWriteNorMakesARevisionWriteUrgent() {
        shop.app = mark("ConfigMap a SAME").app();
        Decision same = Decision.unchanged(shop.app, Memory.BLANK, shop.now);
        assertThat(RestMark.addTo(same, shop.app, shop.seen(), INSTALLATION)).isEqualTo(same);

        Application stored = shop.app;
        shop.git("v1/later", "ConfigMap a SAME").turn();
        Application next =
                RestMark.addTo(shop.last(), stored, shop.seen(), INSTALLATION).app();
        assertThat(next.metadata().annotations()).isNotEqualTo(stored.metadata().annotations());
        assertThat(Edits.differOnlyInRevision(stored, next)).isTrue();
    }

    @Test
    void anApplicationThatWaitsForATimeIsNotMarked() {
        Application stored = shop.app;
        shop.git("v1", "ConfigMap a SAME").turn();
        Decision waiting = shop.last().lookAgainAt(shop.now.plusSeconds(30), "health changes with time");

        assertThat(RestMark.addTo(waiting, stored, shop.seen(), INSTALLATION)).isEqualTo(waiting);
    }

    @ParameterizedTest(name = "{0}: {1}")
    @CsvSource(delimiter = '|', textBlock = """
            {}                                                               | true
            {metadata: {labels: {team: a}, annotations: {note: text}}}       | true
            {status: {sync: {revision: another}}}                            | false
            {spec: {destination: {namespace: other}}}                        | false
            {spec: {syncPolicy: {automated: {prune: false}}}}                | false
            {metadata: {annotations: {plumb.dev/depends-on: db}}}            | false
            {metadata: {annotations: {state.plumb.dev/assigned: '{}'}}}      | false
            {metadata: {annotations: {state.plumb.dev/at-rest: null}}}       | false
            {metadata: {annotations: {argocd.argoproj.io/refresh: normal}}}  | false
            {metadata: {finalizers: [resources-finalizer.argocd.argoproj.io]}} | false
            {metadata: {deletionTimestamp: '2030-01-01T12:00:00Z'}}          | false
            {operation: {sync: {}}}                                          | false
            {status: {operationState: {phase: Running, startedAt: '2030-01-01T12:00:00Z'}}} | false
            {status: {operationState: {phase: Failed, startedAt: '2030-01-01T12:00:00Z'}}} | false
            {status: {sync: {status: Unknown}}}                              | false
            {status: {conditions: [{type: ComparisonError, message: down}]}} | false
            """)
    void itHoldsUntilTheApplicationAsksForSomethingElse(String edit, boolean holds) {
        shop.app = mark("ConfigMap a SAME").app();

        assertThat(RestMark.holds(shop.edit(edit).app, INSTALLATION)).isEqualTo(holds);
    }

    @ParameterizedTest(name = "live {0}: {1}")
    @CsvSource(delimiter = '|', textBlock = """
            b:1 a:1     | true
            a:1 b:2     | false
            a:1         | false
            a:1 c:1     | false
            a:1 b:1 c:1 | false
            """)
    void itHoldsOnlyForTheSameVersions(String objects, boolean holds) {
        Application app = mark("ConfigMap a SAME", "ConfigMap b SAME").app();
        List<LiveObject> tracked = Arrays.stream(objects.split(" "))
                .map(object -> live(object.split(":")[0], object.split(":")[1]))
                .toList();

        assertThat(RestMark.holdsForObjects(app, tracked)).isEqualTo(holds);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm}, data: {resource.exclusions: '[]'}}",
                "{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cmd-params-cm}, data: {a: b}}",
                "{apiVersion: argoproj.io/v1alpha1, kind: AppProject, metadata: {name: default}}"
            })
    void otherSettingsOrProjectsEndIt(String object) {
        Application app = mark("ConfigMap a SAME").app();
        Installation changed = Installation.of("argocd", List.of(Yaml.read(object, "object")));

        assertThat(RestMark.holds(app, changed)).isFalse();
    }

    @Test
    void anApplicationThatDeploysApplicationsIsNotMarked() {
        assertThat(RestMark.mayHold(mark("Application shop SAME").app())).isFalse();
    }

    @Test
    void itKeepsThePathsThatWereRead() {
        assertThat(RestMark.pathsRead(mark("ConfigMap a SAME").app()).paths()).containsExactly("shop");
    }

    @Test
    void aRenderThatCannotTellWhatItReadLeavesNoMark() {
        shop.plugin = "kapitan";

        assertThat(RestMark.mayHold(mark("ConfigMap a SAME").app())).isFalse();
    }

    private Decision mark(String... objects) {
        Application stored = shop.app;
        shop.git("v1", objects).turn();
        return RestMark.addTo(shop.last(), stored, shop.seen(), INSTALLATION);
    }

    private static LiveObject live(String name, String version) {
        ObjectNode object = ApiType.CONFIG_MAP.newObject(new ObjectName("prod", name));
        Json.objectAt(object, "metadata").put("uid", name).put("resourceVersion", version);
        return new LiveObject(ApiType.CONFIG_MAP, object, TRACKING);
    }
}
