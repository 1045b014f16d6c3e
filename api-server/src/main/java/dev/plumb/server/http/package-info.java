/** The listening port: TLS, body limits and worker threads. The only package that touches Vert.x; it knows no route. */
@NullMarked
package dev.plumb.server.http;

import org.jspecify.annotations.NullMarked;
