package dev.plumb.controller.plan;

import dev.plumb.api.Internal;
import dev.plumb.api.model.GroupKind;
import dev.plumb.api.model.ResourceKey;

/** When an object is deleted among the prunes of its wave, in the order of these constants. */
@Internal
public enum PruneTurn {
    ORDINARY,
    /**
     * Accounts, roles and bindings. They may be Plumb's own: were they to go before its Deployment, it could neither delete
     * that nor do anything else, and would keep its Applications from the Pods that replace it.
     */
    RIGHTS,
    /** What other Applications may use too. */
    SHARED;

    private static final GroupKind SERVICE_ACCOUNT = new GroupKind("", "ServiceAccount");

    public static PruneTurn of(ResourceKey key) {
        if (Neighbours.isShared(key)) {
            return SHARED;
        }
        return key.is(SERVICE_ACCOUNT) || key.group().equals("rbac.authorization.k8s.io") ? RIGHTS : ORDINARY;
    }
}
