/**
 * What people ask of a stored Application, as conditional patches and their refusals. Shared by the command line and
 * the API server. Reaches a cluster only through the {@code KubeApi} that it is given.
 */
@NullMarked
package dev.plumb.api.request;

import org.jspecify.annotations.NullMarked;
