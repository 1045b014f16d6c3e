/**
 * What callers can do with Applications and ApplicationSets. Every public method that takes a call checks the caller's
 * permission itself, so REST and gRPC need not. Knows no protocol.
 */
@NullMarked
package dev.plumb.server.application;

import org.jspecify.annotations.NullMarked;
