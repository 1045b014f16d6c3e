package dev.plumb.controller.appset.render;

import dev.plumb.controller.template.Escaper;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Replaces each {@code {{key}}} that names a string, once. Any other tag stays as it is. */
final class PlainTemplating extends Templating {
    @Override
    String render(String place, String text, Map<String, Object> parameters, @Nullable Escaper escaper) {
        StringBuilder result = new StringBuilder();
        int at = 0;
        for (int open = text.indexOf("{{"); open >= 0; open = text.indexOf("{{", at)) {
            int close = text.indexOf("}}", open + 2);
            if (close < 0) {
                break;
            }
            if (parameters.get(text.substring(open + 2, close).strip()) instanceof String value) {
                result.append(text, at, open)
                        .append(escaper == null || escaper.isHarmless(value) ? value : escaper.escape(value));
            } else {
                result.append(text, at, close + 2);
            }
            checkLength(result.length());
            at = close + 2;
        }
        return result.append(text, at, text.length()).toString();
    }
}
