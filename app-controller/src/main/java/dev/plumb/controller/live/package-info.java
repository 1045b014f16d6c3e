/**
 * What is live in a cluster, and which Application tracks it: a watched cache for the controller, and direct reads for
 * commands. May use the api module and the kube and queue packages.
 */
@NullMarked
package dev.plumb.controller.live;

import org.jspecify.annotations.NullMarked;
