package dev.plumb.controller.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.Names;
import dev.plumb.api.model.ObjectName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class TrackingTest {
    private static final Tracking ANNOTATION =
            new Tracking(Tracking.Method.ANNOTATION, "app.kubernetes.io/instance", "");
    private static final Tracking LABEL = new Tracking(Tracking.Method.LABEL, "app.kubernetes.io/instance", "");

    private static ObjectNode object(ApiType type, String namespace, String name) {
        return type.newObject(new ObjectName(namespace, name));
    }

    @ParameterizedTest(name = "{0} is tracked by \"{1}\"")
    @CsvSource({
        "shop:apps/Deployment:prod/web,      shop",
        "team_shop:apps/Deployment:prod/web, team_shop",
        "shop:apps/Deployment:prod/other,    ''",
        "shop:apps/Deployment:test/web,      ''",
        "shop:/Service:prod/web,             ''",
        "shop,                               ''",
    })
    void anIdCountsOnlyOnTheObjectThatItNames(String id, String instance) {
        ObjectNode live = object(ApiType.DEPLOYMENT, "prod", "web");
        Json.objectAt(live, "metadata", "annotations").put(Names.TRACKING_ID, id);
        assertThat(ANNOTATION.instanceOf(live)).isEqualTo(instance);
    }

    @Test
    void aClusterScopedObjectRecordsTheDestinationNamespaceAndMayHaveColonsInItsName() {
        ObjectNode role = object(
                new ApiType("rbac.authorization.k8s.io", "v1", "ClusterRole", "clusterroles", false),
                "",
                "system:reader");
        ANNOTATION.stamp(role, "shop", "prod");
        assertThat(Json.text(role, "metadata", "annotations", Names.TRACKING_ID))
                .isEqualTo("shop:rbac.authorization.k8s.io/ClusterRole:prod/system:reader");
        assertThat(ANNOTATION.instanceOf(role)).isEqualTo("shop");
    }

    @Test
    void anotherInstallationsObjectIsNotOurs() {
        Tracking blue = new Tracking(Tracking.Method.ANNOTATION, "x", "blue");
        ObjectNode live = object(ApiType.CONFIG_MAP, "prod", "a");
        blue.stamp(live, "shop", "prod");
        assertThat(blue.instanceOf(live)).isEqualTo("shop");
        assertThat(ANNOTATION.instanceOf(live)).isEmpty();
    }

    @Test
    void aLabelCountsOnlyOnAnObjectThatWasApplied() {
        ObjectNode live = object(ApiType.CONFIG_MAP, "prod", "a");
        LABEL.stamp(live, "shop", "prod");
        assertThat(LABEL.instanceOf(live)).isEmpty();
        Json.objectAt(live, "metadata").putArray("managedFields").addObject().put("manager", Names.FIELD_MANAGER);
        assertThat(LABEL.instanceOf(live)).isEqualTo("shop");
    }

    @Test
    void theLabelBesideAnAnnotationIsCutToAValidValue() {
        ObjectNode live = object(ApiType.CONFIG_MAP, "prod", "a");
        String name = "a".repeat(62) + "-tail";
        Tracking both = new Tracking(Tracking.Method.BOTH, "owner", "");
        both.stamp(live, name, "prod");
        assertThat(Json.text(live, "metadata", "labels", "owner")).isEqualTo("a".repeat(62));
        assertThat(both.instanceOf(live)).isEqualTo(name);
    }

    @Test
    void aCrdIsNeverMarked() {
        ObjectNode crd = object(ApiType.CRD, "", "lamps.example.com");
        ANNOTATION.stamp(crd, "shop", "prod");
        assertThat(crd).isEqualTo(object(ApiType.CRD, "", "lamps.example.com"));
    }

    @ParameterizedTest
    @CsvSource({"ConfigMap, shop", "ExternalSecret, ''"})
    void aLabelDoesNotCountBesideTheRecordOfAnotherKind(String applied, String instance) {
        ObjectNode live = object(ApiType.CONFIG_MAP, "prod", "a");
        LABEL.stamp(live, "shop", "prod");
        Json.objectAt(live, "metadata", "annotations")
                .put(Names.LAST_APPLIED, Json.compact(Json.object().put("kind", applied)));
        assertThat(LABEL.instanceOf(live)).isEqualTo(instance);
    }
}
