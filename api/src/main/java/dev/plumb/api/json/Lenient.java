package dev.plumb.api.json;

import dev.plumb.api.Internal;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * A value that cannot be read counts as absent, or in a list that item alone does. It is for the parts of a status where
 * somebody else's value must not make the whole record unreadable.
 *
 * <p>Only for nullable words and for lists, which a merge patch replaces whole. A record that counted as absent would have its
 * next value merged with the fields of the old one.
 */
@Internal
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Lenient {
    /** The word that stands in, where absent would mean something else or is not allowed. */
    String otherwise() default "";
}
