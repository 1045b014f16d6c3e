package dev.plumb.api.metrics;

import java.util.List;

/** One metric name, with a series for each combination of label values. */
public abstract sealed class Family permits Counter, Gauge, Histogram {
    final String name;
    private final String type;
    private final String help;
    private final List<String> labels;

    Family(String name, String type, String help, List<String> labels) {
        this.name = name;
        this.type = type;
        this.help = help;
        this.labels = labels;
    }

    public String name() {
        return name;
    }

    abstract void writeSeries(StringBuilder out);

    final void write(StringBuilder out) {
        out.append("# HELP ").append(name).append(' ').append(help).append('\n');
        out.append("# TYPE ").append(name).append(' ').append(type).append('\n');
        writeSeries(out);
    }

    final List<String> key(String... values) {
        if (values.length != labels.size()) {
            throw new IllegalArgumentException(name + " takes the labels " + labels);
        }
        return List.of(values);
    }

    /** A value beyond the declared labels is a histogram's bound. */
    final void line(StringBuilder out, String suffix, List<String> values, double value) {
        out.append(name).append(suffix);
        for (int i = 0; i < values.size(); i++) {
            out.append(i == 0 ? '{' : ',')
                    .append(i < labels.size() ? labels.get(i) : "le")
                    .append("=\"")
                    .append(values.get(i)
                            .replace("\\", "\\\\")
                            .replace("\"", "\\\"")
                            .replace("\n", "\\n"))
                    .append('"');
        }
        out.append(values.isEmpty() ? " " : "} ").append(number(value)).append('\n');
    }

    static String number(double value) {
        long whole = (long) value;
        return (double) whole == value ? Long.toString(whole) : Double.toString(value);
    }
}
