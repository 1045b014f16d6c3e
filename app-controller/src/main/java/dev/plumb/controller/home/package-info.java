/** The watched state of the cluster that Plumb lives in. May use the api module and the kube package. */
@NullMarked
package dev.plumb.controller.home;

import org.jspecify.annotations.NullMarked;
