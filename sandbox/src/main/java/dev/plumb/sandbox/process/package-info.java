/** Child processes that end with this JVM, free ports, and folders. May use the api module. */
@NullMarked
package dev.plumb.sandbox.process;

import org.jspecify.annotations.NullMarked;
