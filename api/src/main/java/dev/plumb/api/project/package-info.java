/** What a project lets its Applications do, and when. Pure decisions: touches no cluster, disk or clock. */
@NullMarked
package dev.plumb.api.project;

import org.jspecify.annotations.NullMarked;
