/** The {@code plumb appset} commands. Each works on a cluster or through a server; {@code generate} needs neither. */
@NullMarked
package dev.plumb.cli.appset;

import org.jspecify.annotations.NullMarked;
