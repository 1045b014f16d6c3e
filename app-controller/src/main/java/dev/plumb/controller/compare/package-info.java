/**
 * Sets an Application's desired objects against the live ones. Reads the live view and makes dry runs, but changes
 * nothing. May use the api module and the apply, desired, diff, health, ignore and live packages.
 */
@NullMarked
package dev.plumb.controller.compare;

import org.jspecify.annotations.NullMarked;
