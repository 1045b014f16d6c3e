package dev.plumb.controller.apply;

import static java.util.Objects.requireNonNull;

import dev.plumb.api.Internal;
import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.cluster.KubeApi;
import dev.plumb.api.cluster.KubeException;
import dev.plumb.api.cluster.WriteOptions;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.Names;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.problem.Reason;
import dev.plumb.controller.diff.LastApplied;
import dev.plumb.controller.diff.LocalMerge;
import dev.plumb.controller.diff.ManagedFields;
import dev.plumb.controller.diff.Paths;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Applies one object server-side, and closes the gaps that this alone would leave. A diff runs the same steps as a dry
 * run, so what it shows is what a sync stores.
 */
public record Writer(KubeApi kube, WriteOptions options) {
    public static final WriteOptions AS_PLUMB = WriteOptions.by(Names.FIELD_MANAGER);
    private static final int MOST_CONCESSIONS = 3;
    // etcd's revision while it is still empty.
    private static final String NO_OBJECTS_VERSION = "1";
    private static final Pattern VERSION_FIELD = Pattern.compile("(?i)resource ?version");
    // The API server names the step that failed, or only the field, as in ".spec.policy: field not declared in schema".
    private static final Pattern BOOKKEEPING_FAULT = Pattern.compile(
            "(?i)^(errors:\\s*)?\\.\\S*: |failed to (prune fields|convert|merge config|compare objects|get field set"
                    + "|(update|decode|encode) managed ?fields)");

    /** @param warning what the API server dropped or tolerated, or "" */
    public record Written(ObjectNode object, String warning) {}

    public Written apply(Change change) {
        ObjectNode body = change.body();
        try {
            if (keepsOutgrownRecord(change, body)) {
                return new Written(mergeLocally(change, body), "");
            }
            if (!change.removed().isEmpty() || !leftToOthers(change).isEmpty()) {
                ObjectNode trial = kube.apply(change.type(), body, options.asDryRun());
                if (keepsRemovedFields(change, trial) || dropsOthersEntries(change, trial)) {
                    return new Written(mergeLocally(change, body), "");
                } else if (options.dryRun()) {
                    return new Written(trial, "");
                }
            }
            return new Written(
                    change.live() == null ? applyNew(change.type(), body) : kube.apply(change.type(), body, options),
                    "");
        } catch (KubeException refusal) {
            if (isUntypable(refusal)) {
                return new Written(writeWhole(change, body), warning(refusal));
            } else if (isAboutBookkeeping(refusal)) {
                return new Written(
                        change.live() == null ? writeWhole(change, body) : mergeAtPresentVersion(change, body), "");
            } else if (refusal.status() != 422) {
                throw refusal;
            }
            try {
                return new Written(change.live() == null ? writeWhole(change, body) : mergeLocally(change, body), "");
            } catch (KubeException again) {
                throw again.status() == 422 ? refusal : again;
            }
        }
    }

    /** An apply would leave another manager's last-applied annotation on an object that is now too large for a new one. */
    private static boolean keepsOutgrownRecord(Change change, ObjectNode body) {
        ObjectNode live = change.live();
        return live != null
                && Json.at(live, "metadata", "annotations").has(Names.LAST_APPLIED)
                && !Json.at(body, "metadata", "annotations").has(Names.LAST_APPLIED);
    }

    /** A plain apply, with no last-applied record, that conflicts unless the object is still as it was read. */
    public ObjectNode applyOver(ApiType type, ObjectNode object, @Nullable ObjectNode live) {
        return live == null
                ? applyNew(type, object)
                : kube.apply(type, Change.conditional(object.deepCopy(), live), options);
    }

    /**
     * An apply ignores a version where it creates, and conflicts where the object exists with another. So a create that
     * was held up cannot overwrite what has been made since.
     */
    private ObjectNode applyNew(ApiType type, ObjectNode body) {
        ObjectNode onlyIfMissing =
                Json.object().setAll(body).set("metadata", body.path("metadata").deepCopy());
        Json.objectAt(onlyIfMissing, "metadata").put("resourceVersion", NO_OBJECTS_VERSION);
        try {
            return kube.apply(type, onlyIfMissing, options);
        } catch (KubeException refusal) {
            // An aggregated API with a store of its own may not allow that.
            if (!refusal.isConflict()
                    && VERSION_FIELD.matcher(refusal.problem().message()).find()) {
                return kube.apply(type, body, options);
            }
            throw refusal;
        }
    }

    /** Whether server-side apply could not read the object: it has an unknown field, or a list with a repeated key. */
    private static boolean isUntypable(KubeException refusal) {
        return refusal.status() == 500 && refusal.problem().message().contains("failed to create typed");
    }

    /** Whether the API server could not work out who owns which field, which says nothing against the object itself. */
    private static boolean isAboutBookkeeping(KubeException refusal) {
        String message = refusal.problem().message();
        return refusal.status() == 500 && BOOKKEEPING_FAULT.matcher(message).find() && !message.contains("webhook");
    }

    // The API server converts the object to the API version of each manager's entry, and fails if that version's schema
    // lacks
    // one of its fields. Restating the entries at the present version keeps every owner and needs no conversion.
    private ObjectNode mergeAtPresentVersion(Change change, ObjectNode body) {
        ObjectNode live = requireNonNull(change.live()).deepCopy();
        Json.objectAt(live, "metadata").set("managedFields", ManagedFields.atPresentVersion(live));
        return mergeLocally(
                new Change(change.type(), change.recorded(), change.applied(), live, change.removed()), body);
    }

    private static String warning(KubeException refusal) {
        String message = refusal.problem().message();
        return message.substring(Math.max(0, message.indexOf("): ") + 2))
                .replace("errors:", "")
                .strip()
                .replaceAll("\\s*\n\\s*", "; ");
    }

    private static boolean keepsRemovedFields(Change change, JsonNode trial) {
        JsonNode live = requireNonNull(change.live());
        return !LastApplied.removedFields(LastApplied.of(live), change.applied(), trial)
                .isEmpty();
    }

    private static List<List<String>> leftToOthers(Change change) {
        return change.live() == null ? List.of() : LastApplied.leftToOthers(change.applied(), change.live());
    }

    // The API server removes a map whole, with others' entries, if it has no schema or their entries have no owner. The
    // keys of
    // a Secret that were applied as stringData have none.
    private static boolean dropsOthersEntries(Change change, JsonNode trial) {
        return leftToOthers(change).stream()
                .flatMap(path -> Paths.translate(path, requireNonNull(change.live()), trial).stream())
                .anyMatch(path -> Paths.get(trial, path).isMissingNode());
    }

    /** Puts the desired object in the place of the live one, dropping whatever others have added. */
    public Written replace(Change change) {
        ObjectNode body = change.body();
        return new Written(
                change.live() == null
                        ? kube.create(change.type(), body, options)
                        : kube.replace(change.type(), body, options),
                "");
    }

    /** Fails where the schema that is served does not know every field of the object. */
    public void proveTypable(Change change) {
        try {
            kube.apply(change.type(), change.applied(), options.asDryRun());
        } catch (KubeException refusal) {
            if (isUntypable(refusal)) {
                throw refusal;
            }
        }
    }

    /** Fails unless the object could be created if its name were free. */
    public void proveCreatable(Change change) {
        try {
            kube.create(change.type(), change.recorded(), options.asDryRun());
        } catch (KubeException refusal) {
            // Its own address or port is free once it is gone.
            if (refusal.reason() != Reason.ALREADY_EXISTS
                    && !refusal.problem().message().contains("already allocated")) {
                throw refusal;
            }
        }
    }

    private ObjectNode writeWhole(Change change, ObjectNode body) {
        return change.live() == null ? kube.create(change.type(), body, options) : replaceMerged(change, body);
    }

    // The second write changes no value. It records the fields as Plumb's, which later diffs and removals rely on.
    private ObjectNode mergeLocally(Change change, ObjectNode body) {
        ObjectNode stored = replaceMerged(change, body);
        if (options.dryRun()) {
            return stored;
        }
        ObjectNode claim = body.deepCopy();
        Json.objectAt(claim, "metadata").set("resourceVersion", Json.at(stored, "metadata", "resourceVersion"));
        try {
            return kube.apply(change.type(), claim, options);
        } catch (KubeException e) {
            return stored;
        }
    }

    // The merged object carries the live resourceVersion, so a concurrent edit is a conflict and never lost.
    private ObjectNode replaceMerged(Change change, ObjectNode body) {
        ObjectNode merged = LocalMerge.of(body, requireNonNull(change.live()), change.removed());
        if (!leftToOthers(change).isEmpty()) {
            // Plumb's entry may own such a map itself, and the next apply would then remove it after all.
            Json.objectAt(merged, "metadata").set("managedFields", ManagedFields.withoutOurApply(merged));
        }
        LastApplied.ANNOTATIONS.stream()
                .filter(key -> !Json.at(body, "metadata", "annotations").has(key))
                .forEach(key -> Json.objectAt(merged, "metadata", "annotations").remove(key));
        for (int concessions = 0; ; concessions++) {
            try {
                return kube.replace(change.type(), merged, options);
            } catch (KubeException refusal) {
                if (refusal.status() != 422
                        || concessions == MOST_CONCESSIONS
                        || !LocalMerge.giveWay(merged, body, refusal.fields())) {
                    throw refusal;
                }
            }
        }
    }

    /** Ends the claim of earlier client-side applies on an object that Plumb has now applied. Changes no value. */
    public ObjectNode adopt(ApiType type, ObjectNode object, Set<String> clientSideManagers) {
        ArrayNode kept =
                ManagedFields.withoutUpdatesBy(object, clientSideManagers).orElse(null);
        if (kept == null || options.dryRun()) {
            return object;
        }
        try {
            return withManagedFields(type, object, kept);
        } catch (KubeException e) {
            // Until the next write adopts them, the last-applied annotation does the same job.
            return object;
        }
    }

    /** Rewrites who owns which field, and conflicts unless the object is still as it was read. Changes no value. */
    @Internal
    public ObjectNode withManagedFields(ApiType type, ObjectNode object, ArrayNode entries) {
        ObjectNode patch = Json.object();
        patch.putObject("metadata")
                .put("resourceVersion", Json.text(object, "metadata", "resourceVersion"))
                .set("managedFields", entries);
        return kube.patch(type, ObjectName.of(object), KubeApi.PatchType.MERGE, patch, options);
    }
}
