package dev.plumb.api.metrics;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;

/** A count that only rises. */
public final class Counter extends Family {
    private final Map<List<String>, AtomicLong> series = new ConcurrentHashMap<>();

    Counter(String name, String help, List<String> labels) {
        super(name, "counter", help, labels);
    }

    public void increment(String... labels) {
        series.computeIfAbsent(key(labels), unused -> new AtomicLong()).incrementAndGet();
    }

    public long value(String... labels) {
        AtomicLong count = series.get(key(labels));
        return count == null ? 0 : count.get();
    }

    void retain(Predicate<List<String>> wanted) {
        series.keySet().removeIf(wanted.negate());
    }

    @Override
    void writeSeries(StringBuilder out) {
        series.forEach((labels, count) -> line(out, "", labels, count.doubleValue()));
    }
}
