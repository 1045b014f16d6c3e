/** Whose certificates a client accepts. Touches no disk or network. */
@NullMarked
package dev.plumb.api.tls;

import org.jspecify.annotations.NullMarked;
