/** Errors that name their subject, cause and remedy. Uses nothing else. */
@NullMarked
package dev.plumb.api.problem;

import org.jspecify.annotations.NullMarked;
