/** The metrics port. Uses the JDK alone, so that every component can afford it. */
@NullMarked
package dev.plumb.server.probe;

import org.jspecify.annotations.NullMarked;
