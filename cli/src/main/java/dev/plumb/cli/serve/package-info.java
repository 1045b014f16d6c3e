/** The {@code serve} command, which wires the modules into one process. */
@NullMarked
package dev.plumb.cli.serve;

import org.jspecify.annotations.NullMarked;
