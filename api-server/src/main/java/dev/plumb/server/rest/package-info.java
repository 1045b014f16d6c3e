/** The routes as JSON over HTTP. Decides nothing about who may do what. */
@NullMarked
package dev.plumb.server.rest;

import org.jspecify.annotations.NullMarked;
