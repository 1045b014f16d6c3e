package dev.plumb.controller.template;

/** Keeps a template's data out of the syntax of what it writes. The template's own text is never escaped. */
public interface Escaper {
    /** Whether text can add no syntax, wherever it is put. */
    boolean isHarmless(String text);

    /** Whether this result of a function is syntax that the template's author asked for. */
    boolean isEncoded(String function, String result);

    /** What to write in place of data that is not harmless. */
    String escape(String text);
}
