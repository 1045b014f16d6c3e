package dev.plumb.repo.render;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Private folders and files beneath a work folder, which several processes may share. Nothing is made until it is
 * needed, and what a process that is no longer running left behind is removed then.
 */
public final class Scratch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Scratch.class);

    private final Path parent;

    @GuardedBy("this")
    private @Nullable Path own;

    public Scratch(Path parent) {
        this.parent = parent;
    }

    Path newFolder() throws IOException {
        return Files.createTempDirectory(own(), "");
    }

    public Path newFile() throws IOException {
        return Files.createTempFile(own(), "", "");
    }

    /** The error for a fault of the disk. */
    public ProblemException fault(IOException cause) {
        return new ProblemException(
                Reason.UNAVAILABLE,
                "cannot use the work folder " + parent + ": " + cause,
                "Check that it is writable and has free space.",
                cause);
    }

    @Override
    public synchronized void close() {
        if (own != null) {
            delete(own);
        }
    }

    /** Removes a file or folder, following no symlink. A fault costs only disk space, so it is merely logged. */
    public static void delete(Path path) {
        try {
            Files.walkFileTree(path, new SimpleFileVisitor<>() {
                @Override
                public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
                    Files.deleteIfExists(file);
                    return FileVisitResult.CONTINUE;
                }

                @Override
                public FileVisitResult postVisitDirectory(Path folder, @Nullable IOException fault) throws IOException {
                    Files.deleteIfExists(folder);
                    return FileVisitResult.CONTINUE;
                }
            });
        } catch (IOException e) {
            LOG.debug("Cannot remove {}", path, e);
        }
    }

    private synchronized Path own() throws IOException {
        if (own == null || !Files.isDirectory(own)) {
            if (Files.isRegularFile(parent)) {
                Files.delete(parent);
            }
            try (Stream<Path> others = Files.list(Files.createDirectories(parent))) {
                others.filter(Scratch::isAbandoned).forEach(Scratch::delete);
            }
            own = Files.createTempDirectory(parent, prefixOf(ProcessHandle.current()))
                    .toRealPath();
        }
        return own;
    }

    private static boolean isAbandoned(Path folder) {
        Matcher name = Pattern.compile("(\\d{1,18})-\\d+-\\d+")
                .matcher(folder.getFileName().toString());
        return name.matches()
                && ProcessHandle.of(Long.parseLong(name.group(1)))
                        .filter(owner -> name.group().startsWith(prefixOf(owner)))
                        .isEmpty();
    }

    // In a container every run has the same process id, so the start time is part of the name.
    private static String prefixOf(ProcessHandle process) {
        return process.pid() + "-"
                + process.info().startInstant().orElse(Instant.EPOCH).getEpochSecond() + "-";
    }
}
