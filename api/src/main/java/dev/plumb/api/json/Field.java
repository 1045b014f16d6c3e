package dev.plumb.api.json;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** How a record component appears in JSON and in a CRD, where its name and type do not say. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Field {
    /** The JSON name, where it is not the component's. */
    String name() default "";

    /** The schema demands the field, so it is written even when it is zero or empty. */
    boolean required() default false;
}
