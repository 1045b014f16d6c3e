/** The entry point of the plumb command. It loads the one command that was asked for, and reports its errors. */
@NullMarked
package dev.plumb.cli;

import org.jspecify.annotations.NullMarked;
