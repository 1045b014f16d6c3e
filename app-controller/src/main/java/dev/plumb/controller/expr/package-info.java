/**
 * The Expr language, in which notification triggers are written. Works on the template package's values. Touches no
 * cluster, disk or network, and reaches no Java member by reflection.
 */
@NullMarked
package dev.plumb.controller.expr;

import org.jspecify.annotations.NullMarked;
