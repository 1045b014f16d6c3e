/**
 * Go's text/template language with the Sprig functions. May use the api module. Touches no cluster, disk, network or
 * environment variable, and reaches no Java member by reflection.
 *
 * <p>A template's values are null, {@code Boolean}, {@code Long}, {@code Double}, {@code String}, lists, maps with
 * string keys, {@code TemplateFunction} and {@code TemplateObject}.
 */
@NullMarked
package dev.plumb.controller.template;

import org.jspecify.annotations.NullMarked;
