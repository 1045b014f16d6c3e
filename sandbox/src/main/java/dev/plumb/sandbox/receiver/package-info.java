/** A loopback HTTP server that stands in for whoever receives notifications. Uses the JDK alone. */
@NullMarked
package dev.plumb.sandbox.receiver;

import org.jspecify.annotations.NullMarked;
