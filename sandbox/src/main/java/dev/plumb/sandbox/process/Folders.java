package dev.plumb.sandbox.process;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.stream.Stream;

/** Makes and removes scratch files, without checked exceptions. */
public final class Folders {
    private Folders() {}

    /** A new folder that only this user can enter. */
    public static Path temporary(String prefix) {
        try {
            return Files.createTempDirectory(prefix).toRealPath();
        } catch (IOException e) {
            throw cannot("create a folder in", System.getProperty("java.io.tmpdir"), e);
        }
    }

    @CanIgnoreReturnValue
    public static Path create(Path folder) {
        try {
            return Files.createDirectories(folder);
        } catch (IOException e) {
            throw cannot("create", folder, e);
        }
    }

    /** Writes a file that only this user can read. */
    @CanIgnoreReturnValue
    public static Path writePrivate(Path file, String text) {
        create(requireNonNull(file.toAbsolutePath().getParent()));
        try {
            Files.deleteIfExists(file);
            Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            return Files.writeString(file, text);
        } catch (IOException e) {
            throw cannot("write", file, e);
        }
    }

    /** Removes a folder with all that is in it. Symbolic links are not followed. */
    public static void delete(Path folder) {
        if (!Files.exists(folder)) {
            return;
        }
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(path);
            }
        } catch (IOException | UncheckedIOException e) {
            throw cannot("remove", folder, e);
        }
    }

    private static ProblemException cannot(String verb, Object path, Exception cause) {
        return new ProblemException(
                Reason.FAILED_PRECONDITION,
                "cannot " + verb + " " + path + ": " + cause,
                "Check its permissions and the free disk space.",
                cause);
    }
}
