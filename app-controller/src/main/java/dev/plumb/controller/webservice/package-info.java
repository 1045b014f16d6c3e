/** The WebService loop. Only the controller and the reconciler touch the cluster; the rest are pure functions. */
@NullMarked
package dev.plumb.controller.webservice;

import org.jspecify.annotations.NullMarked;
