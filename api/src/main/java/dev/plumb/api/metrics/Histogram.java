package dev.plumb.api.metrics;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Durations, counted into buckets of seconds. */
public final class Histogram extends Family {
    private final double[] bounds;
    private final Map<List<String>, Series> series = new ConcurrentHashMap<>();

    Histogram(String name, String help, List<String> labels, double... bounds) {
        super(name, "histogram", help, labels);
        this.bounds = bounds;
    }

    public void observe(Duration duration, String... labels) {
        series.computeIfAbsent(key(labels), Series::new)
                .add(Math.max(0, duration.getSeconds() + duration.getNano() / 1e9));
    }

    @Override
    void writeSeries(StringBuilder out) {
        series.values().forEach(one -> one.write(out));
    }

    private final class Series {
        private final List<String> labels;
        private final long[] buckets = new long[bounds.length + 1];
        private double sum;

        Series(List<String> labels) {
            this.labels = labels;
        }

        synchronized void add(double seconds) {
            int bucket = 0;
            while (bucket < bounds.length && seconds > bounds[bucket]) {
                bucket++;
            }
            buckets[bucket]++;
            sum += seconds;
        }

        synchronized void write(StringBuilder out) {
            double count = 0;
            for (int i = 0; i < buckets.length; i++) {
                count += (double) buckets[i];
                List<String> bounded = new ArrayList<>(labels);
                bounded.add(i < bounds.length ? number(bounds[i]) : "+Inf");
                line(out, "_bucket", bounded, count);
            }
            line(out, "_sum", labels, sum);
            line(out, "_count", labels, count);
        }
    }
}
