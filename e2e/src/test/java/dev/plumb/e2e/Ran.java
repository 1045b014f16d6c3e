package dev.plumb.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.plumb.api.json.Json;
import dev.plumb.cli.Main;
import dev.plumb.cli.terminal.Terminal;
import dev.plumb.sandbox.process.Folders;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** How a command ended. */
public record Ran(int exit, String out, String err) {
    /** Runs the plumb command in this JVM. */
    public static Ran plumb(Map<String, String> environment, List<String> arguments) {
        var out = new StringWriter();
        var err = new StringWriter();
        int exit = Main.run(Terminal.of(out, err, environment), arguments);
        return new Ran(exit, out.toString(), err.toString());
    }

    /** The words that run the plumb command in a JVM of its own. */
    public static List<String> plumbCommand(String... arguments) {
        return Stream.concat(
                        Stream.of(
                                Path.of(System.getProperty("java.home"), "bin", "java")
                                        .toString(),
                                "-XX:+UseSerialGC",
                                "-XX:TieredStopAtLevel=1",
                                "-Dplumb.home=" + Lab.home(),
                                "-cp",
                                System.getProperty("java.class.path"),
                                Main.class.getName()),
                        Stream.of(arguments))
                .toList();
    }

    /** Runs any program to its end, for three minutes at most. */
    public static Ran process(List<String> command, Map<String, String> environment) {
        Path folder = Folders.temporary("plumb-command");
        try {
            var builder = new ProcessBuilder(command)
                    .redirectOutput(folder.resolve("out").toFile())
                    .redirectError(folder.resolve("err").toFile());
            builder.environment().putAll(environment);
            Process process = builder.start();
            process.getOutputStream().close();
            process.onExit().completeOnTimeout(process, 3, TimeUnit.MINUTES).join();
            int exit = process.destroyForcibly().onExit().join().exitValue();
            return new Ran(exit, Files.readString(folder.resolve("out")), Files.readString(folder.resolve("err")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            Folders.delete(folder);
        }
    }

    @CanIgnoreReturnValue
    public Ran exited(int expected) {
        assertThat(exit).as("exit code, after:%n%s%s", out, err).isEqualTo(expected);
        return this;
    }

    @CanIgnoreReturnValue
    public Ran succeeded() {
        return exited(0);
    }

    public JsonNode json() {
        return Json.parse(out);
    }
}
