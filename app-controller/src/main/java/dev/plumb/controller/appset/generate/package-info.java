/** Runs an ApplicationSet's generators. Asks a manifest source and the provider package, and waits for them. */
@NullMarked
package dev.plumb.controller.appset.generate;

import org.jspecify.annotations.NullMarked;
