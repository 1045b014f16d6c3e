package dev.plumb.controller.template;

import java.util.HashMap;
import java.util.Map;

/** Go's {@code map[string]string}, in which {@code index} finds "" under a missing key. */
final class StringMap extends HashMap<String, Object> {
    private static final long serialVersionUID = 1;

    StringMap(Map<String, ?> entries) {
        super(entries);
    }
}
