/** Turns sources into manifests. Wires the packages beneath it together, and may use the api module. Knows no cluster. */
@NullMarked
package dev.plumb.repo;

import org.jspecify.annotations.NullMarked;
