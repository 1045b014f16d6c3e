/** Puts the API server together. Its packages use the api module and Vert.x, and reach the cluster only through Home. */
@NullMarked
package dev.plumb.server;

import org.jspecify.annotations.NullMarked;
