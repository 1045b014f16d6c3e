package dev.plumb.e2e;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.Names;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** A {@link Probe} for an Application. */
public final class AppProbe extends Probe {
    public AppProbe(LabCluster cluster, String namespace, String name) {
        super(cluster, "Application", namespace, name);
    }

    @Override
    @CanIgnoreReturnValue
    public AppProbe expect(String path, Object value) {
        super.expect(path, value);
        return this;
    }

    /** Asks for a refresh, and waits until it has been served. */
    @CanIgnoreReturnValue
    public AppProbe refresh() {
        String path = "metadata.annotations[" + Names.REFRESH + "]";
        set(path, "normal");
        return expect(path, null);
    }

    @CanIgnoreReturnValue
    public AppProbe sync() {
        return sync("{}");
    }

    /** Waits for any running operation, then starts a sync with the given fields, such as {@code prune: true}. */
    @CanIgnoreReturnValue
    public AppProbe sync(String yaml) {
        expect("operation", null);
        edit(Doc.yaml("{operation: {initiatedBy: {username: someone}}, status: {operationState: null}}")
                .set("operation.sync", Doc.patch(yaml)));
        return this;
    }

    /** Waits until it is Synced, its last operation has succeeded, and none is pending. */
    @CanIgnoreReturnValue
    public AppProbe synced() {
        await("to be Synced by a finished operation", AppProbe::isSynced);
        return this;
    }

    @CanIgnoreReturnValue
    public AppProbe synced(String commit) {
        await("to be Synced at " + commit, app -> isSynced(app) && holds(app, "status.sync.revision", commit));
        return this;
    }

    @CanIgnoreReturnValue
    public AppProbe syncStatus(String status) {
        return expect("status.sync.status", status);
    }

    @CanIgnoreReturnValue
    public AppProbe health(String status) {
        return expect("status.health.status", status);
    }

    @CanIgnoreReturnValue
    public AppProbe healthy() {
        return health("Healthy");
    }

    /** Waits until the operation is in a phase, and returns its message. */
    @CanIgnoreReturnValue
    public String phase(String phase) {
        return Json.text(
                await("its operation to be " + phase, app -> holds(app, "status.operationState.phase", phase)),
                "status",
                "operationState",
                "message");
    }

    /** Waits for a condition of a type, and returns the messages of all such. */
    @CanIgnoreReturnValue
    public String condition(String type) {
        return messages(
                await("the condition " + type, app -> !messages(app, type).isEmpty()), type);
    }

    private static String messages(JsonNode app, String type) {
        return Json.at(app, "status", "conditions")
                .valueStream()
                .filter(condition -> Json.text(condition, "type").equals(type))
                .map(condition -> Json.text(condition, "message"))
                .collect(Collectors.joining("\n"));
    }

    private static boolean isSynced(JsonNode app) {
        return holds(app, "status.sync.status", "Synced")
                && holds(app, "status.operationState.phase", "Succeeded")
                && holds(app, "operation", null);
    }
}
