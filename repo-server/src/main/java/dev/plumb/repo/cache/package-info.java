/** Shares slow work between all who ask for it. May use the api module and the clock. Touches no disk or network. */
@NullMarked
package dev.plumb.repo.cache;

import org.jspecify.annotations.NullMarked;
