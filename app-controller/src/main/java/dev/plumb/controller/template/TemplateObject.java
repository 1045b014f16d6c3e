package dev.plumb.controller.template;

import org.jspecify.annotations.Nullable;

/** A value with methods, such as a time. It prints as its {@code toString}. */
public interface TemplateObject {
    /** The method of that name, or null. */
    @Nullable
    TemplateFunction method(String name);

    /** What Go calls the type. */
    String typeName();

    /** The string that stands for the value in JSON. */
    String jsonText();
}
