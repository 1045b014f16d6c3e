package dev.plumb.api.crd;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.model.Application;
import java.util.List;

/** Has no status subresource, so that one write can finish an operation and record its result. */
final class ApplicationCrd extends CrdDefinition {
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

    @Override
    List<Column> columns() {
        return List.of(
                new Column("Sync Status", "string", ".status.sync.status", 0),
                new Column("Health Status", "string", ".status.health.status", 0),
                new Column("Revision", "string", ".status.sync.revision", 10),
                new Column("Project", "string", ".spec.project", 10));
    }
}
