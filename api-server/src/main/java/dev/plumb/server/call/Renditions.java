package dev.plumb.server.call;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.plumb.api.cluster.StoredObject;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.function.Function;

/**
 * Stored objects in the forms that lists were last asked in, so that a list costs work only for what has changed. Each
 * is dropped with the version that it was made from.
 */
public final class Renditions {
    private static final int MOST_FORMS = 4;

    // Least lately used first.
    @GuardedBy("this")
    private final Map<String, Map<StoredObject, byte[]>> byForm = new LinkedHashMap<>();

    /** @param form names what the encoder makes: equal forms must mean equal bytes */
    public List<byte[]> of(List<StoredObject> objects, String form, Function<StoredObject, byte[]> encoder) {
        Map<StoredObject, byte[]> known = knownIn(form);
        // One list at a time, so that clients who ask together do not each encode the same objects.
        synchronized (known) {
            return objects.stream()
                    .map(object -> known.computeIfAbsent(object, encoder))
                    .toList();
        }
    }

    private synchronized Map<StoredObject, byte[]> knownIn(String form) {
        Map<StoredObject, byte[]> known = Objects.requireNonNullElseGet(byForm.remove(form), WeakHashMap::new);
        byForm.put(form, known);
        if (byForm.size() > MOST_FORMS) {
            byForm.remove(byForm.keySet().iterator().next());
        }
        return known;
    }
}
