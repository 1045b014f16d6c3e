/** Queues of keys and the threads that work them. May use the api module. Knows nothing of what a key means. */
@NullMarked
package dev.plumb.controller.queue;

import org.jspecify.annotations.NullMarked;
