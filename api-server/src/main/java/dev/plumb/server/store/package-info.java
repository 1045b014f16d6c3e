/** Writes to the control namespace. Touches the home cluster, and checks no permission. */
@NullMarked
package dev.plumb.server.store;

import org.jspecify.annotations.NullMarked;
