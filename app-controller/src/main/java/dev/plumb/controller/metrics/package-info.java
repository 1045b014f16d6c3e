/** Metrics that are read from the state of Applications. May use the api module. Writes nothing. */
@NullMarked
package dev.plumb.controller.metrics;

import org.jspecify.annotations.NullMarked;
