/** The names, numbers and types of every message, for gRPC and for the OpenAPI document. Reads only its own resources. */
@NullMarked
package dev.plumb.server.schema;

import org.jspecify.annotations.NullMarked;
