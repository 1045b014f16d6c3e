/**
 * What commands act on: a cluster reached through the kubeconfig, or a Plumb server reached through its REST API. Both
 * stand behind one interface, so that no command knows which it has.
 */
@NullMarked
package dev.plumb.cli.backend;

import org.jspecify.annotations.NullMarked;
