package dev.plumb.server.auth;

import dev.plumb.server.rbac.Caller;
import dev.plumb.server.rbac.Refusal;

/** Checks tokens that this server did not issue to a local account or project. */
public interface OutsideTokens {
    /** The caller whom the token proves, or a {@link Refusal}. May block. */
    Caller verify(Jwt jwt, String token);
}
