/** Decides when automation must wait for a person before it deletes. May use the api module. Does no I/O. */
@NullMarked
package dev.plumb.controller.brake;

import org.jspecify.annotations.NullMarked;
