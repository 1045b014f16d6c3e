/** The webservice command. Talks to the cluster directly. */
@NullMarked
package dev.plumb.cli.webservice;

import org.jspecify.annotations.NullMarked;
