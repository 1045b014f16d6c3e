/** Answers questions about one Application on demand, with no watch and no running loop. May use the rest of the module. */
@NullMarked
package dev.plumb.controller.inspect;

import org.jspecify.annotations.NullMarked;
