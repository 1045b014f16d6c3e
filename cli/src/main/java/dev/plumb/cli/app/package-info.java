/** The app commands. They reach an installation only through the backend package. */
@NullMarked
package dev.plumb.cli.app;

import org.jspecify.annotations.NullMarked;
