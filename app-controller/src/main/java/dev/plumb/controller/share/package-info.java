/** How replicas divide the work and hear of pushes, through Leases. May use the api module and the home and queue packages. */
@NullMarked
package dev.plumb.controller.share;

import org.jspecify.annotations.NullMarked;
