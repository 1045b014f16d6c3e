/** The notify commands. They use the kubeconfig, and write nothing to the cluster. */
@NullMarked
package dev.plumb.cli.notify;

import org.jspecify.annotations.NullMarked;
