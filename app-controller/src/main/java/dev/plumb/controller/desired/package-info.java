/**
 * Turns rendered manifests into the objects that an Application wants live. May use the api module and the live
 * package's tracking. Touches no Git, cluster, disk or clock.
 */
@NullMarked
package dev.plumb.controller.desired;

import org.jspecify.annotations.NullMarked;
