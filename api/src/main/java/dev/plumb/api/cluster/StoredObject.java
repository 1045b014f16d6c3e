package dev.plumb.api.cluster;

import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.ObjectMeta;
import dev.plumb.api.model.ObjectName;
import tools.jackson.databind.node.ObjectNode;

/** An object held in memory compactly: its metadata decoded, and the whole as JSON without managed fields. */
public final class StoredObject {
    private final ObjectMeta metadata;
    private final byte[] json;

    private StoredObject(ObjectMeta metadata, byte[] json) {
        this.metadata = metadata;
        this.json = json;
    }

    /** Takes over the tree, and removes its managed fields. */
    public static StoredObject of(ObjectNode object) {
        Json.objectAt(object, "metadata").remove("managedFields");
        return new StoredObject(ObjectMeta.of(object), Json.bytes(object));
    }

    public ObjectMeta metadata() {
        return metadata;
    }

    public ObjectName name() {
        return metadata.objectName();
    }

    /** The JSON itself, not a copy: do not change it. */
    public byte[] json() {
        return json;
    }

    /** A fresh tree, which the caller may change. */
    public ObjectNode tree() {
        return Json.parseObject(json);
    }

    /** Decodes afresh on every call. */
    public <T> T as(Class<T> type) {
        return Binder.read(tree(), type);
    }
}
