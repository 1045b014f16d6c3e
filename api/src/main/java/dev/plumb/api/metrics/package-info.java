/** The process's metrics, and their Prometheus text. May use the cluster package's Subscription. Opens no port. */
@NullMarked
package dev.plumb.api.metrics;

import org.jspecify.annotations.NullMarked;
