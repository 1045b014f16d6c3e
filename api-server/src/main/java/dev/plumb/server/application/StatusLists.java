package dev.plumb.server.application;

import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.ApplicationStatus;
import dev.plumb.api.model.OperationState;
import dev.plumb.api.problem.ProblemException;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The lists in an Application's status that its CRD does not check. Clients expect them to be well formed, and one item that
 * is not would cost them every Application of a reply.
 */
final class StatusLists {
    private StatusLists() {}

    /** Takes out of the tree the items that the controller skips too, and returns whether there were any. */
    static boolean dropUnreadable(ObjectNode application) {
        JsonNode status = application.path("status");
        boolean resources = dropUnreadable(status, "resources", ApplicationStatus.Resource.class);
        boolean history = dropUnreadable(status, "history", ApplicationStatus.Deployed.class);
        boolean results = dropUnreadable(
                Json.at(status, "operationState", "syncResult"), "resources", OperationState.ResourceResult.class);
        return resources || history || results;
    }

    private static boolean dropUnreadable(JsonNode holder, String field, Class<? extends Record> itemType) {
        if (!(holder instanceof ObjectNode fields) || !fields.hasNonNull(field)) {
            return false;
        }
        JsonNode stored = fields.path(field);
        List<JsonNode> readable =
                stored.valueStream().filter(item -> isReadable(item, itemType)).toList();
        if (stored.isArray() && readable.size() == stored.size()) {
            return false;
        }
        fields.putArray(field).addAll(readable);
        return true;
    }

    private static boolean isReadable(JsonNode item, Class<? extends Record> type) {
        try {
            var unused = Binder.read(item, type);
            return item.isObject();
        } catch (ProblemException garbled) {
            return false;
        }
    }
}
