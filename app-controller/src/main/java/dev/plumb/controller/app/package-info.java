/** The Application loop: what wakes an Application, and what one pass over it does. May use the rest of the module. */
@NullMarked
package dev.plumb.controller.app;

import org.jspecify.annotations.NullMarked;
