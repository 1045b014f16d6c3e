/** A client of Plumb's REST API, and the login that it keeps in the user's settings folder. Knows no cluster. */
@NullMarked
package dev.plumb.cli.rest;

import org.jspecify.annotations.NullMarked;
