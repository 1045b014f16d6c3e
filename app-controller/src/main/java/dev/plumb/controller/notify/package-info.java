/**
 * Decides who must be told what about an Application, and records on it that they were. May use the api module,
 * expressions, templates and delivery. Writes only annotations and events.
 */
@NullMarked
package dev.plumb.controller.notify;

import org.jspecify.annotations.NullMarked;
