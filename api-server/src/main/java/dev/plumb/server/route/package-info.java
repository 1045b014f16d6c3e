/** The one table of what the server offers, which REST, gRPC and the OpenAPI document all read. */
@NullMarked
package dev.plumb.server.route;

import org.jspecify.annotations.NullMarked;
