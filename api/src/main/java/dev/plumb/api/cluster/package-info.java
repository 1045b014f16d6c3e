/** How modules talk to a Kubernetes API server. Interfaces and values only; the app-controller implements them. */
@NullMarked
package dev.plumb.api.cluster;

import org.jspecify.annotations.NullMarked;
