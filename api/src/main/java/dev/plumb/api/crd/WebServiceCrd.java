package dev.plumb.api.crd;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.WebService;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** Its schema refuses whatever could not become a Deployment and a Service. */
final class WebServiceCrd extends CrdDefinition {
    WebServiceCrd() {
        super(ApiType.WEB_SERVICE, WebService.class, "One image, run as a Deployment behind a Service.");
    }

    @Override
    List<Column> columns() {
        return List.of(
                new Column("Image", "string", ".spec.image", 0),
                new Column("Tier", "string", ".spec.tier", 0),
                new Column("Desired", "integer", ".spec.replicas", 0),
                new Column("Available", "integer", ".status.replicas", 0),
                new Column("Ready", "string", ".status.conditions[?(@.type==\"Ready\")].status", 0),
                Column.AGE);
    }

    @Override
    boolean hasStatusSubresource() {
        return true;
    }

    @Override
    void refine(ObjectNode schema) {
        // The Service takes the same name, and a Service's name is stricter than other objects'.
        Json.objectAt(field(schema, "metadata"), "properties", "name")
                .put("type", "string")
                .put("maxLength", 63)
                .put("pattern", "^[a-z]([-a-z0-9]*[a-z0-9])?$");
        field(schema, "spec", "image")
                .put("description", "The container image.")
                .put("pattern", "^\\S+$");
        field(schema, "spec", "replicas")
                .put("description", "How many Pods to run.")
                .put("default", WebService.DEFAULT_REPLICAS)
                .put("minimum", 0);
        field(schema, "spec", "tier")
                .put("description", "The environment that it belongs to.")
                .put("default", WebService.DEFAULT_TIER)
                .put("minLength", 1);
        field(schema, "spec", "port")
                .put("description", "The port of the container and of the Service.")
                .put("default", WebService.DEFAULT_PORT)
                .put("minimum", 1)
                .put("maximum", 65_535);
        field(schema, "status", "replicas").put("description", "How many Pods are available.");
    }
}
