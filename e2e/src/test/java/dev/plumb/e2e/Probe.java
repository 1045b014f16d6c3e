package dev.plumb.e2e;

import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.Names;
import dev.plumb.api.model.ObjectMeta;
import dev.plumb.api.model.ObjectName;
import java.util.function.Predicate;
import org.awaitility.core.ConditionTimeoutException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads, edits and waits for one object in the cluster. Paths are as in {@link Doc}. */
public class Probe {
    private final LabCluster cluster;
    private final String kind;
    private final String namespace;
    private final String name;

    public Probe(LabCluster cluster, String kind, String namespace, String name) {
        this.cluster = cluster;
        this.kind = kind;
        this.namespace = namespace;
        this.name = name;
    }

    public String name() {
        return name;
    }

    /** The object as it is now, or a missing node. */
    public JsonNode get() {
        return cluster.get(kind, namespace, name);
    }

    public JsonNode get(String path) {
        return Doc.dig(get(), path);
    }

    /** The scalar at a path, or "". */
    public String text(String path) {
        return Json.text(get(path));
    }

    public boolean exists() {
        return !get().isMissingNode();
    }

    public String version() {
        return text("metadata.resourceVersion");
    }

    /** Waits until a path holds a value. Null stands for an absent one. */
    @CanIgnoreReturnValue
    public Probe expect(String path, Object value) {
        await(path + " to be " + value, object -> holds(object, path, value));
        return this;
    }

    /** Waits until the object, or the missing node in its place, passes a test, and returns it. */
    @CanIgnoreReturnValue
    public JsonNode await(String what, Predicate<JsonNode> passes) {
        try {
            return Wait.await().until(this::get, passes);
        } catch (ConditionTimeoutException e) {
            throw new AssertionError(
                    "waited " + Wait.LIMIT.toSeconds() + " s for " + this + ": " + what + ". " + describe(get()));
        }
    }

    @CanIgnoreReturnValue
    public Probe appears() {
        await("to exist", object -> !object.isMissingNode());
        return this;
    }

    public void gone() {
        await("to be deleted", JsonNode::isMissingNode);
    }

    @CanIgnoreReturnValue
    public Probe hasFinalizer(String finalizer) {
        await(
                "to have the finalizer " + finalizer,
                object -> ObjectMeta.of(object).finalizers().contains(finalizer));
        return this;
    }

    /** Edits it by hand, with a merge patch given as YAML or as a tree. */
    @CanIgnoreReturnValue
    public ObjectNode edit(Object patch) {
        return cluster.patch(kind, namespace, name, patch);
    }

    /** Edits one field by hand. The path cannot lead through a list. */
    @CanIgnoreReturnValue
    public ObjectNode set(String path, Object value) {
        return edit(Doc.of(Json.object()).set(path, requireNonNullElse(value, NullNode.getInstance())));
    }

    @CanIgnoreReturnValue
    public ObjectNode editStatus(Object patch) {
        return cluster.patch(kind, namespace, name, patch, LabCluster.SOMEONE.on("status"));
    }

    /** Asks for its deletion, and does not wait. */
    @CanIgnoreReturnValue
    public Probe delete() {
        cluster.delete(kind, namespace, name);
        return this;
    }

    @Override
    public String toString() {
        return kind + " " + new ObjectName(namespace, name);
    }

    static boolean holds(JsonNode object, String path, Object value) {
        JsonNode found = Doc.dig(object, path);
        return value == null
                ? !object.isMissingNode() && (found.isMissingNode() || found.isNull())
                : Json.same(found, Doc.tree(value));
    }

    private static String describe(JsonNode object) {
        if (object.isMissingNode()) {
            return "It does not exist.";
        }
        return "It is "
                + Json.compact(Doc.of(object)
                        .without("metadata.managedFields")
                        .without("metadata.annotations[" + Names.LAST_APPLIED + "]")
                        .get());
    }
}
