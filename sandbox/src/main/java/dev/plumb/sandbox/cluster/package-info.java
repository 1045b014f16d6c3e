/** A throwaway Kubernetes control plane on loopback. Never reads the user's kubeconfig. */
@NullMarked
package dev.plumb.sandbox.cluster;

import org.jspecify.annotations.NullMarked;
