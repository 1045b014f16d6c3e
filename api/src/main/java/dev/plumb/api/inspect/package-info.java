/** How the CLI and the API server look at, and act on, what an Application deploys. Interfaces and values only. */
@NullMarked
package dev.plumb.api.inspect;

import org.jspecify.annotations.NullMarked;
