package dev.plumb.controller.plan;

import dev.plumb.api.model.GroupKind;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.model.ResourceKey;
import java.util.List;

/** Who else relies on the things that Applications share. */
public interface Neighbours {
    /**
     * An Application that deploys into a Namespace, or belongs to an AppProject.
     *
     * @param leaving whether it will be gone without the asking Application going first
     */
    record User(ObjectName application, boolean leaving) {}

    /** The users of an object in the asking Application's cluster, itself included. None for other kinds. */
    List<User> usersOf(ResourceKey shared);

    static boolean isShared(ResourceKey key) {
        return key.is(GroupKind.NAMESPACE) || key.is(GroupKind.APP_PROJECT);
    }
}
