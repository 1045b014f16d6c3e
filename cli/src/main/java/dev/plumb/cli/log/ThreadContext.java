package dev.plumb.cli.log;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.helpers.NOPMDCAdapter;

/** What each thread is working on. SLF4J's own is inherited, so a pool's thread would keep its creator's application. */
final class ThreadContext extends NOPMDCAdapter {
    private static final ThreadLocal<Map<String, String>> VALUES = ThreadLocal.withInitial(HashMap::new);

    @Override
    public void put(String key, String value) {
        VALUES.get().put(key, value);
    }

    @Override
    public @Nullable String get(String key) {
        return VALUES.get().get(key);
    }

    @Override
    public void remove(String key) {
        VALUES.get().remove(key);
    }

    @Override
    public void clear() {
        VALUES.remove();
    }

    @Override
    public Map<String, String> getCopyOfContextMap() {
        return new HashMap<>(VALUES.get());
    }

    @Override
    public void setContextMap(Map<String, String> values) {
        VALUES.set(new HashMap<>(values));
    }
}
