/**
 * What every renderer shares: watched reading of trees, the workspace that a tool sees, running tools, and checking
 * manifests. May use the api module, the tree package, its own scratch folder and child processes. Touches no network.
 */
@NullMarked
package dev.plumb.repo.render;

import org.jspecify.annotations.NullMarked;
