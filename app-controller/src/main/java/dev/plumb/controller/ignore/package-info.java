/** Which kinds and fields a comparison leaves out. May use the api module and scripts. Touches no cluster or disk. */
@NullMarked
package dev.plumb.controller.ignore;

import org.jspecify.annotations.NullMarked;
