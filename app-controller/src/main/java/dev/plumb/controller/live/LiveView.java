package dev.plumb.controller.live;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.model.ResourceKey;
import java.util.Collection;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.node.ObjectNode;

/** One cluster as Applications see it. Call {@link #follow} before reading. */
public interface LiveView {
    /**
     * What one Application needs to see.
     *
     * @param types the types that it desires or has applied before
     * @param desired the objects that it wants to see whether or not they are tracked
     */
    record Interest(Set<ApiType> types, Set<ResourceKey> desired) {}

    /**
     * Replaces an instance's interest. Returns false while a type is still being listed, and wakes the instance later.
     *
     * @throws ProblemException if one of the types cannot be listed
     */
    boolean follow(String instance, Interest interest);

    /** A tracked or desired object. */
    Optional<LiveObject> find(ApiType type, ObjectName name);

    /** The ownerless objects that an instance tracks, each once. */
    Collection<LiveObject> trackedBy(String instance);

    /** Takes in the reply to a write or read at once, and returns it in compact form. */
    @CanIgnoreReturnValue
    LiveObject offer(ApiType type, ObjectNode object);

    /** Takes in at once that the API server has accepted this object's deletion. */
    void noteDeletion(LiveObject object);
}
