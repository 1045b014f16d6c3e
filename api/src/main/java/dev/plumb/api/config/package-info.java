/** The control namespace's ConfigMaps, Secrets and projects, read as values. Touches no cluster, disk or clock. */
@NullMarked
package dev.plumb.api.config;

import org.jspecify.annotations.NullMarked;
