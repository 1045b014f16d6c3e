/** Tells what would change if Plumb took over an installation. It reads and makes dry runs, and writes nothing. */
@NullMarked
package dev.plumb.cli.check;

import org.jspecify.annotations.NullMarked;
