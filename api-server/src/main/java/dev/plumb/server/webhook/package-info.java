/** Reads what Git hosts send when a repository changes. May use the api module. Touches no network, disk or clock. */
@NullMarked
package dev.plumb.server.webhook;

import org.jspecify.annotations.NullMarked;
