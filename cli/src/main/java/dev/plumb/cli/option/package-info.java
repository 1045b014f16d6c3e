/** Options that several commands share, as picocli mixins. */
@NullMarked
package dev.plumb.cli.option;

import org.jspecify.annotations.NullMarked;
