package dev.plumb.api.cluster;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.plumb.api.model.GroupKind;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.problem.Problem;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One API server. Calls block, are safe from any thread, and fail with {@link KubeException}. A write whose body holds
 * {@code metadata.resourceVersion} is conditional on it.
 */
public interface KubeApi {
    enum PatchType {
        MERGE,
        JSON,
        STRATEGIC
    }

    /** Told of a collection's objects, one call at a time. It must not block. */
    interface Observer {
        /** An object was listed, added or changed. */
        void changed(ObjectNode object);

        void deleted(ObjectNode object);

        /** A list begins: at the start, and again whenever the watch could not be resumed. */
        void listing();

        /** The list is whole. An object that it did not deliver no longer exists. */
        void listed();

        /** The list or watch failed. It is tried again with backoff, and {@link #listed} follows once it works. */
        void failed(Problem problem);
    }

    /** The URL that this client talks to. */
    String server();

    Optional<ObjectNode> get(ApiType type, ObjectName name);

    /** Every selected object, following pages. Each has its apiVersion and kind. */
    List<ObjectNode> list(ApiType type, Selection selection);

    @CanIgnoreReturnValue
    ObjectNode create(ApiType type, ObjectNode object, WriteOptions options);

    @CanIgnoreReturnValue
    ObjectNode replace(ApiType type, ObjectNode object, WriteOptions options);

    /** Server-side apply, forcing conflicts. */
    @CanIgnoreReturnValue
    ObjectNode apply(ApiType type, ObjectNode object, WriteOptions options);

    @CanIgnoreReturnValue
    ObjectNode patch(ApiType type, ObjectName name, PatchType patchType, JsonNode patch, WriteOptions options);

    /** Returns false where the object was gone already. */
    @CanIgnoreReturnValue
    boolean delete(ApiType type, ObjectName name, DeleteOptions options);

    /** The type that serves a kind: at the version given, or at the preferred one where that is "". */
    Optional<ApiType> findType(GroupKind kind, String version);

    /** GET of any path with its query, such as {@code /version}. */
    JsonNode read(String path);

    /** Streams the lines of a GET, such as a Pod's log. It ends by itself, or when the future is cancelled. */
    CompletableFuture<Void> lines(String path, Consumer<String> consumer);

    /** Lists, then watches, and keeps doing so through every fault until closed. Returns at once. */
    Subscription watch(ApiType type, Selection selection, Observer observer);
}
