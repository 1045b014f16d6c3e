/** YAML and JSON files, read as kubectl reads them. May use the json and problem packages. Touches no disk or network. */
@NullMarked
package dev.plumb.api.yaml;

import org.jspecify.annotations.NullMarked;
