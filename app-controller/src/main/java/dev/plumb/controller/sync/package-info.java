/**
 * Carries out a plan, as far as it can go without waiting. May use the api module and the apply, compare, desired, live
 * and plan packages. Writes to the destination cluster, and never to the Application.
 */
@NullMarked
package dev.plumb.controller.sync;

import org.jspecify.annotations.NullMarked;
