/**
 * Helm repositories, OCI registries and plain downloads. May use the api module, the cache, net, render and tree
 * packages, the network and a scratch folder.
 */
@NullMarked
package dev.plumb.repo.registry;

import org.jspecify.annotations.NullMarked;
