/** What a command reads and prints: streams, environment, colour, tables and diffs. Knows no cluster and no Git. */
@NullMarked
package dev.plumb.cli.terminal;

import org.jspecify.annotations.NullMarked;
