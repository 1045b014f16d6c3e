/** Finds outside programs, and installs them into the user's cache. May run conda and tar, and download files. */
@NullMarked
package dev.plumb.sandbox.program;

import org.jspecify.annotations.NullMarked;
