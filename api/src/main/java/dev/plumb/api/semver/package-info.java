/** Semantic versions and ranges, read as Helm reads them. Uses nothing else. */
@NullMarked
package dev.plumb.api.semver;

import org.jspecify.annotations.NullMarked;
