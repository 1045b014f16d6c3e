package dev.plumb.sandbox.program;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.sandbox.process.Child;
import dev.plumb.sandbox.process.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Takes one program out of a package from the system's own apt sources. Needs no root, and changes nothing of the system's. */
final class DebianPackage {
    private static final Duration LIMIT = Duration.ofMinutes(5);

    private DebianPackage() {}

    static void install(Path apt, String name, Path target) {
        Path scratch = target.resolveSibling("package");
        Folders.delete(scratch);
        try {
            Folders.create(scratch.resolve("lists/partial"));
            Folders.create(scratch.resolve("cache"));
            for (List<String> step : List.of(List.of("update"), List.of("download", name))) {
                var command = new ArrayList<>(List.of(
                        apt.toString(),
                        "-o",
                        "Dir::State::Lists=" + scratch.resolve("lists"),
                        "-o",
                        "Dir::Cache=" + scratch.resolve("cache")));
                command.addAll(step);
                Child.start("apt-get", scratch, command, Map.of()).awaitSuccess(LIMIT);
            }
            Child.start(
                            "dpkg-deb",
                            scratch,
                            List.of("dpkg-deb", "--extract", archive(scratch).toString(), "root"),
                            Map.of())
                    .awaitSuccess(LIMIT);
            Files.move(scratch.resolve("root/usr/bin").resolve(name), target, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new ProblemException(Reason.UNAVAILABLE, "cannot unpack the package " + name + ": " + e, "", e);
        } finally {
            Folders.delete(scratch);
        }
    }

    private static Path archive(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(".deb"))
                    .findFirst()
                    .orElseThrow(() -> new IOException("apt-get fetched no package"));
        }
    }
}
