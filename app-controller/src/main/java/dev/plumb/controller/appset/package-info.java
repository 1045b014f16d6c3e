/**
 * The ApplicationSet loop: it decides which Applications to create, update and delete, and records how that went. May
 * use the api module and the queue, brake and ignore packages. Reads Git only through a manifest source.
 */
@NullMarked
package dev.plumb.controller.appset;

import org.jspecify.annotations.NullMarked;
