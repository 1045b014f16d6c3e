package dev.plumb.e2e.speed;

import dev.plumb.e2e.Doc;
import dev.plumb.e2e.LabCluster;
import dev.plumb.e2e.LabEngine;
import dev.plumb.sandbox.process.Child;
import dev.plumb.sandbox.process.Ports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** A GitOps engine as a set of processes, so that each is started, killed and measured in the same way. */
abstract class Contender implements AutoCloseable {
    final LabCluster cluster;
    final Path folder;
    final int port = Ports.free();
    private final List<Child> processes = new CopyOnWriteArrayList<>();

    Contender(LabCluster cluster, Path folder) {
        this.cluster = cluster;
        this.folder = folder;
    }

    /** Returns once it takes webhooks. */
    abstract void start();

    /** The Application in the form in which this engine syncs it fastest. */
    abstract Doc tuned(Doc application);

    /** Starts one of its processes, and waits until it is ready. */
    final void run(String name, List<?> command, Map<String, String> environment, BooleanSupplier ready) {
        var variables = new HashMap<>(environment);
        variables.put("PATH", LabEngine.pathWithRenderers());
        Child child =
                Child.start(name, folder, command.stream().map(String::valueOf).toList(), variables);
        processes.add(child);
        child.awaitReady(ready, Duration.ofMinutes(5));
    }

    /** User and system time, with that of the programs that it has run, such as git and kustomize. */
    final double cpuSeconds() {
        return sum("stat", text -> {
            String[] fields = text.substring(text.lastIndexOf(')') + 2).split(" ");
            // utime, stime, cutime and cstime, which Linux gives in hundredths of a second.
            return Stream.of(fields)
                            .skip(11)
                            .limit(4)
                            .mapToLong(Long::parseLong)
                            .sum()
                    / 100.0;
        });
    }

    /** Proportional set size, which counts a program that several processes share once. */
    final double memoryMib() {
        return sum("smaps_rollup", text -> text.lines()
                .filter(line -> line.startsWith("Pss:"))
                .mapToDouble(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024.0)
                .sum());
    }

    private double sum(String file, ToDoubleFunction<String> value) {
        double total = 0;
        for (Child process : processes) {
            try {
                total += value.applyAsDouble(Files.readString(
                        Path.of("/proc", Long.toString(process.handle().pid()), file)));
            } catch (IOException e) {
                if (processes.contains(process)) {
                    throw new UncheckedIOException("a process has died: see the logs in " + folder, e);
                }
            }
        }
        return total;
    }

    /** As {@code kill -9} does. It can be started again. */
    @Override
    public final void close() {
        List<Child> running = List.copyOf(processes);
        processes.clear();
        running.forEach(Child::close);
    }
}
