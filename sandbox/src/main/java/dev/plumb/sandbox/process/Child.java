package dev.plumb.sandbox.process;

import static java.lang.ProcessBuilder.Redirect.appendTo;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** A program running in the background. It ends when it is closed, and when this JVM ends for whatever reason. */
public final class Child implements AutoCloseable {
    // Shutdown hooks do not run after kill -9, but the kernel always closes our end of the child's standard input.
    // A subshell waits for that, and kills the program, which has taken over the shell's process id.
    private static final String TETHER =
            "exec 3<&0; (read -r _ <&3; kill -9 $$) >/dev/null 2>&1 & exec \"$@\" </dev/null 3<&-";
    private static final Duration POLL = Duration.ofMillis(50);
    private static final int TAIL_CHARS = 1500;

    private final String name;
    private final Path log;
    private final Process process;

    private Child(String name, Path log, Process process) {
        this.name = name;
        this.log = log;
        this.process = process;
    }

    /** Starts a command in a folder, and appends its output to {@code NAME.log} there. */
    public static Child start(String name, Path folder, List<String> command, Map<String, String> environment) {
        Path log = Folders.create(folder).resolve(name + ".log");
        var words = new ArrayList<>(List.of("/bin/sh", "-c", TETHER, name));
        words.addAll(command);
        var builder = new ProcessBuilder(words)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(appendTo(log.toFile()));
        builder.environment().putAll(environment);
        try {
            return new Child(name, log, builder.start());
        } catch (IOException e) {
            throw new ProblemException(
                    Reason.UNSUPPORTED,
                    "cannot start " + name + ": " + e.getMessage(),
                    "The sandbox needs Linux or macOS; on Windows, use WSL.",
                    e);
        }
    }

    /** Waits until the probe passes. Where the program exits or is too slow, ends it and fails with its last words. */
    @CanIgnoreReturnValue
    public Child awaitReady(BooleanSupplier probe, Duration limit) {
        long start = System.nanoTime();
        while (!probe.getAsBoolean()) {
            if (exitsWithin(POLL)) {
                throw failure("exited with code " + process.exitValue());
            }
            if (System.nanoTime() - start > limit.toNanos()) {
                close();
                throw failure("was not ready after " + limit.toSeconds() + " s");
            }
        }
        return this;
    }

    /** Waits until the program has ended, and fails unless it ended well. */
    public void awaitSuccess(Duration limit) {
        if (!exitsWithin(limit)) {
            close();
            throw failure("did not finish in " + limit.toSeconds() + " s");
        }
        if (process.exitValue() != 0) {
            throw failure("exited with code " + process.exitValue());
        }
    }

    public ProcessHandle handle() {
        return process.toHandle();
    }

    /** Everything that has been written to the log, by earlier runs too. */
    public String output() {
        try {
            return new String(Files.readAllBytes(log), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Sends SIGTERM, and returns whether the program then ended in time. */
    public boolean terminate(Duration limit) {
        // Process.destroy would also close standard input, and so pull the tether.
        process.toHandle().destroy();
        return exitsWithin(limit);
    }

    /** Kills the program, as {@code kill -9} does, and waits until it is gone. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    private boolean exitsWithin(Duration limit) {
        try {
            return process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            close();
            Thread.currentThread().interrupt();
            throw new ProblemException(Reason.UNAVAILABLE, "interrupted while waiting for " + name, "", e);
        }
    }

    private ProblemException failure(String what) {
        String output = output().strip();
        String tail = output.substring(Math.max(0, output.length() - TAIL_CHARS));
        return new ProblemException(Reason.UNAVAILABLE, name + " " + what + ". Its last output:\n" + tail, "");
    }
}
