package dev.plumb.controller.observe;

import dev.plumb.api.Internal;

/** What a look at the versions of the live objects tells, with nothing rendered or compared. */
@Internal
public enum Glance {
    /** A list is still under way. Its end wakes the Application. */
    PENDING,
    UNCHANGED,
    /** Or it cannot be told. */
    CHANGED
}
