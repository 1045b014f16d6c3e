/** Fills parameters into an ApplicationSet's templates. May use the api module and the template package. Does no I/O. */
@NullMarked
package dev.plumb.controller.appset.render;

import org.jspecify.annotations.NullMarked;
