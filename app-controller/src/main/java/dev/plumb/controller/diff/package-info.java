/**
 * Compares and merges JSON trees as an API server does. May use the api module and the desired package. Touches no Git,
 * cluster, disk or clock.
 */
@NullMarked
package dev.plumb.controller.diff;

import org.jspecify.annotations.NullMarked;
