/** How the controller, the API server and the CLI ask the repo-server for manifests. Interfaces and values only. */
@NullMarked
package dev.plumb.api.source;

import org.jspecify.annotations.NullMarked;
