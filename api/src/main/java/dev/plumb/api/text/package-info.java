/** Patterns, selectors and digests over plain text. May use the json and problem packages. Touches no disk or clock. */
@NullMarked
package dev.plumb.api.text;

import org.jspecify.annotations.NullMarked;
