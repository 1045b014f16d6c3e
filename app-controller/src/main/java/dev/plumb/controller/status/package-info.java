/**
 * What an Application's status says, and how it is written. May use the api module and the compare, desired, event,
 * health and plan packages.
 */
@NullMarked
package dev.plumb.controller.status;

import org.jspecify.annotations.NullMarked;
