/**
 * Decides whether to sync, and turns a comparison into ordered steps. May use the api module and the values of the brake,
 * compare and desired packages. Touches no Git, cluster, disk or clock.
 */
@NullMarked
package dev.plumb.controller.plan;

import org.jspecify.annotations.NullMarked;
