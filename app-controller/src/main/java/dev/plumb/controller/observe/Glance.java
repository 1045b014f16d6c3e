package dev.plumb.controller.observe;

import dev.plumb.api.Internal;

/** What a look at the versions of the live objects tells, with nothing rendered or compared. */
@Internal
public enum Glance {
    /** A list is still under way. Its end wakes the Application. */
    PENDING,
    UNCHANGED,
    /** An object has changed, come or gone, and nothing else has. */
    DRIFTED,
    /** The Application or the settings have, or it cannot be told. */
    CHANGED
}
