/** Repository URLs, and the Secrets that hold their credentials. Touches no network, disk or clock. */
@NullMarked
package dev.plumb.api.repository;

import org.jspecify.annotations.NullMarked;
