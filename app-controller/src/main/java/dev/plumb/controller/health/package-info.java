/** Judges whether live objects work. May use the api module and scripts. Touches no cluster or disk. */
@NullMarked
package dev.plumb.controller.health;

import org.jspecify.annotations.NullMarked;
