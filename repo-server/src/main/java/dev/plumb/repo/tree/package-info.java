/** The files that a source is rendered from, wherever they are kept. May use the api module. */
@NullMarked
package dev.plumb.repo.tree;

import org.jspecify.annotations.NullMarked;
