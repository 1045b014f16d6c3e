/** The command that configures Dex. Reads the control namespace, and writes one file. */
@NullMarked
package dev.plumb.cli.dex;

import org.jspecify.annotations.NullMarked;
