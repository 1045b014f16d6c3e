/** Writes the process's log to standard error, as text or JSON. May use the api module. Reads no configuration file. */
@NullMarked
package dev.plumb.cli.log;

import org.jspecify.annotations.NullMarked;
