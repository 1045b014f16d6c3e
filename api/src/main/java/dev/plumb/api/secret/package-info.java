/** The one place where Secret values and credentials are taken out of what people see. Touches no disk or network. */
@NullMarked
package dev.plumb.api.secret;

import org.jspecify.annotations.NullMarked;
