/** Local accounts, their passwords and every kind of token. Keeps its state in Secrets, so that replicas agree. */
@NullMarked
package dev.plumb.server.auth;

import org.jspecify.annotations.NullMarked;
