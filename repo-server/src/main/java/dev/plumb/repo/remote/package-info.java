/**
 * A manifest source in another process: its server, its client, and the encrypted link between them. May use the api
 * module and the network. Knows no Git.
 */
@NullMarked
package dev.plumb.repo.remote;

import org.jspecify.annotations.NullMarked;
