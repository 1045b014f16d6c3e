/** Writes and deletes single objects. May use the api module and the desired, diff and live packages. */
@NullMarked
package dev.plumb.controller.apply;

import org.jspecify.annotations.NullMarked;
