package dev.plumb.controller.appset;

import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.json.MergePatch;
import dev.plumb.api.model.ApplicationSet;
import dev.plumb.api.model.ApplicationSetStatus;
import dev.plumb.api.model.Names;
import dev.plumb.api.model.ObjectMeta;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** One ApplicationSet during a pass: what was read, and the writes to it so far. A stale write ends the pass. */
final class SetDraft {
    private final ApplicationSet set;
    private final Writes writes;
    private ObjectMeta metadata;

    SetDraft(ApplicationSet set, Writes writes) {
        this.set = set;
        this.writes = writes;
        metadata = set.metadata();
    }

    ApplicationSet set() {
        return set;
    }

    ObjectMeta metadata() {
        return metadata;
    }

    /** An empty value removes its annotation. */
    void annotate(Map<String, String> annotations) {
        ObjectNode patch = Json.object();
        annotations.forEach((key, value) -> {
            if (value.isEmpty() ? metadata.annotations().containsKey(key) : !value.equals(metadata.annotation(key))) {
                Json.objectAt(patch, "metadata", "annotations").put(key, value.isEmpty() ? null : value);
            }
        });
        write(patch);
    }

    boolean hasFinalizer() {
        return metadata.finalizers().contains(Names.RESOURCES_FINALIZER);
    }

    void addFinalizer() {
        if (!hasFinalizer()) {
            setFinalizers(Stream.concat(metadata.finalizers().stream(), Stream.of(Names.RESOURCES_FINALIZER)));
        }
    }

    void removeFinalizer() {
        setFinalizers(metadata.finalizers().stream().filter(name -> !name.equals(Names.RESOURCES_FINALIZER)));
    }

    void report(ApplicationSetStatus status) {
        ObjectNode change = MergePatch.between(Binder.write(set.status()), Binder.write(status));
        if (!change.isEmpty()) {
            write(Json.object().set("status", change));
        }
    }

    private void setFinalizers(Stream<String> finalizers) {
        ObjectNode patch = Json.object();
        patch.putObject("metadata").set("finalizers", Binder.tree(finalizers.toList()));
        write(patch);
    }

    private void write(ObjectNode patch) {
        if (!patch.isEmpty()) {
            metadata = writes.patchSet(metadata, patch);
        }
    }
}
