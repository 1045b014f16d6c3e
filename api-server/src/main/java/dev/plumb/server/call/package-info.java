/** What every operation has in common, whichever protocol carries it: requests, streams and the audit log. */
@NullMarked
package dev.plumb.server.call;

import org.jspecify.annotations.NullMarked;
