/** Kubernetes events. May use the api module and the queue package. */
@NullMarked
package dev.plumb.controller.event;

import org.jspecify.annotations.NullMarked;
