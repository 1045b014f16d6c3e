/** Gauges that are read from the watched state at each scrape. May use the api module. Writes nothing. */
@NullMarked
package dev.plumb.controller.metrics;

import org.jspecify.annotations.NullMarked;
