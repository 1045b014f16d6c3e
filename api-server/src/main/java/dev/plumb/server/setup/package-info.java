/**
 * What callers can do with projects, repositories, clusters, accounts and settings. Every public method that takes a
 * call checks the caller's permission itself, and no reply holds a credential. Knows no protocol.
 */
@NullMarked
package dev.plumb.server.setup;

import org.jspecify.annotations.NullMarked;
