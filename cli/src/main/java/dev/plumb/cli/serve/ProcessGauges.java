package dev.plumb.cli.serve;

import dev.plumb.api.cluster.Subscription;
import dev.plumb.api.metrics.Metrics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Reports the memory and processor time of this process. */
final class ProcessGauges implements AutoCloseable {
    private final List<Subscription> reports = List.of(
            Metrics.HEAP_BYTES.report(sink -> sink.put(
                    (double) (Runtime.getRuntime().totalMemory()
                            - Runtime.getRuntime().freeMemory()),
                    "heap")),
            Metrics.CPU_SECONDS.report(sink -> ProcessHandle.current()
                    .info()
                    .totalCpuDuration()
                    .ifPresent(time -> sink.put(time.toMillis() / 1000.0))),
            Metrics.RESIDENT_BYTES.report(sink -> residentKibibytes().ifPresent(size -> sink.put(size * 1024))));

    /** Empty on a system without Linux's {@code /proc}. */
    private static Optional<Double> residentKibibytes() {
        try {
            return Files.readAllLines(Path.of("/proc/self/status")).stream()
                    .filter(line -> line.startsWith("VmRSS:"))
                    .map(line -> Double.valueOf(line.replaceAll("\\D", "")))
                    .findFirst();
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    @Override
    public void close() {
        reports.forEach(Subscription::close);
    }
}
