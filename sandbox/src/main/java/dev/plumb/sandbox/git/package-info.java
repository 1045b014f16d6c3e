/** Real Git repositories, served over smart HTTP on loopback. Needs no git program. */
@NullMarked
package dev.plumb.sandbox.git;

import org.jspecify.annotations.NullMarked;
