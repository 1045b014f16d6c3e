/** The proj, repo and cluster commands. They reach an installation only through the backend package. */
@NullMarked
package dev.plumb.cli.registry;

import org.jspecify.annotations.NullMarked;
