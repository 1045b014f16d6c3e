package dev.plumb.api.metrics;

import dev.plumb.api.cluster.Subscription;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** A value that is asked of its owners at each scrape, so that it costs nothing in between and is never stale. */
public final class Gauge extends Family {
    /** Takes the series of one scrape. Values with equal labels add up. */
    public interface Sink {
        void put(double value, String... labels);
    }

    private final List<Consumer<Sink>> reporters = new CopyOnWriteArrayList<>();

    Gauge(String name, String help, List<String> labels) {
        this(name, "gauge", help, labels);
    }

    /** For a total that someone else keeps, such as processor time. */
    Gauge(String name, String type, String help, List<String> labels) {
        super(name, type, help, labels);
    }

    /** Asks the reporter at every scrape until the subscription is closed. It must not block. */
    public Subscription report(Consumer<Sink> reporter) {
        reporters.add(reporter);
        return () -> reporters.remove(reporter);
    }

    @Override
    void writeSeries(StringBuilder out) {
        Map<List<String>, Double> series = new LinkedHashMap<>();
        reporters.forEach(
                reporter -> reporter.accept((value, labels) -> series.merge(key(labels), value, Double::sum)));
        series.forEach((labels, value) -> line(out, "", labels, value));
    }
}
