package dev.plumb.api.json;

import dev.plumb.api.Internal;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * A value that cannot be read counts as absent, or in a list that item alone does. It is for nullable components and lists
 * that Plumb writes and can work out again, where somebody else's value must not make the whole record unreadable.
 */
@Internal
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Lenient {}
