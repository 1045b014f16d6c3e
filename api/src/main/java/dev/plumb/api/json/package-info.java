/** JSON trees, and their binding to records. May use the problem package. Touches no disk or network. */
@NullMarked
package dev.plumb.api.json;

import org.jspecify.annotations.NullMarked;
