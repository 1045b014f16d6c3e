/** The routes over gRPC and gRPC-web, by turning messages into the JSON trees that REST uses. Decides nothing. */
@NullMarked
package dev.plumb.server.grpc;

import org.jspecify.annotations.NullMarked;
