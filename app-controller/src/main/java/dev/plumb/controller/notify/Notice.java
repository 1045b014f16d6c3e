package dev.plumb.controller.notify;

import dev.plumb.api.cluster.StoredObject;
import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.Names;
import dev.plumb.api.model.ObjectMeta;
import dev.plumb.api.problem.ProblemException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One notification that is due.
 *
 * <p>One that is late is stored on its Application, so that it survives a restart even if its condition has passed.
 * What is stored is the status that it is about, never the message: that may hold secrets, and whoever may edit the
 * annotation could then send anything with the service's credentials.
 *
 * @param status the Application's status when the condition held
 */
record Notice(String scope, Audience audience, int condition, String occasion, Instant since, ObjectNode status) {
    static final String ANNOTATION = Names.STATE_PREFIX + "unsent-notifications";

    // An object's annotations may hold 256 KiB between them.
    private static final int LONGEST_ANNOTATION = 64 * 1024;

    /** An unreadable annotation counts as empty. */
    static List<Notice> storedOn(ObjectMeta application) {
        String text = application.annotation(ANNOTATION);
        try {
            return text.isEmpty() ? List.of() : Binder.readList(Json.parse(text), Notice.class);
        } catch (ProblemException e) {
            return List.of();
        }
    }

    /** The annotation for as many notices as fit, or null where it should be absent. */
    static @Nullable String annotation(List<Notice> notices) {
        ArrayNode stored = Json.array();
        int room = LONGEST_ANNOTATION;
        for (Notice notice : notices) {
            ObjectNode entry = Binder.write(notice);
            ObjectNode status = Json.objectAt(entry, "status").remove(List.of("resources", "history"));
            if (Json.at(status, "operationState", "syncResult") instanceof ObjectNode result) {
                result.remove("resources");
            }
            // Manifests from a local sync may hold Secrets.
            if (Json.at(status, "operationState", "operation", "sync") instanceof ObjectNode sync) {
                sync.remove("manifests");
            }
            int size = Json.bytes(entry).length;
            if (size <= room) {
                room -= size;
                stored.add(Json.sorted(entry));
            }
        }
        return stored.isEmpty() ? null : Json.compact(stored);
    }

    Optional<Rule> rule(NotifySettings settings) {
        return settings.trigger(audience.trigger())
                .flatMap(rules ->
                        rules.stream().filter(rule -> rule.index() == condition).findFirst());
    }

    /** The Application as it is now, with the status that this notice is about. */
    ObjectNode subject(StoredObject application) {
        return application.tree().set("status", status);
    }
}
