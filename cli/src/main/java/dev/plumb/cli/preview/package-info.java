/** {@code plumb preview}: what a change to a repository would do to each Application. Needs no cluster unless asked. */
@NullMarked
package dev.plumb.cli.preview;

import org.jspecify.annotations.NullMarked;
