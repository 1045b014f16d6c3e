package dev.plumb.api.crd;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.model.Application;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** Has no status subresource, so that one write can finish an operation and record its result. */
final class ApplicationCrd extends CrdDefinition {
    private static final String MAP_TYPE = "x-kubernetes-map-type";

    ApplicationCrd() {
        super(
                ApiType.APPLICATION,
                Application.class,
                "Manifests in a repository, and the cluster to keep equal to them.");
    }

    @Override
    List<String> shortNames() {
        return List.of("app", "apps");
    }

    /**
     * Each write of a status has the API server walk it along its schema several times, and record an owner for every field.
     * It is spared that in the largest parts, which only the controller writes. The three lists have no type at all,
     * since the walks visit every field of every item of an array, even where its items are left open.
     */
    @Override
    void refine(ObjectNode schema) {
        field(schema, "status", "resources").removeAll().setAll(Schemas.anything());
        field(schema, "status", "history").removeAll().setAll(Schemas.anything());
        field(schema, "status", "operationState", "syncResult", "resources")
                .removeAll()
                .setAll(Schemas.anything());
        // Not the whole status: applying a manifest that holds an empty one would then erase it.
        field(schema, "status", "operationState").put(MAP_TYPE, "atomic");
        field(schema, "status", "sync", "comparedTo").put(MAP_TYPE, "atomic");
    }

    @Override
    List<Column> columns() {
        return List.of(
                new Column("Sync Status", "string", ".status.sync.status", 0),
                new Column("Health Status", "string", ".status.health.status", 0),
                new Column("Revision", "string", ".status.sync.revision", 10),
                new Column("Project", "string", ".spec.project", 10));
    }
}
