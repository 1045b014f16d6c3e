/**
 * Serves the web UI's static files. It reads the class path and nothing else: the pages get all their data from the
 * REST API, so sign-in, RBAC and masking have one implementation.
 */
@NullMarked
package dev.plumb.server.ui;

import org.jspecify.annotations.NullMarked;
