package dev.plumb.cli.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.UUID;

/** The name by which a controller is known to the others. It is kept in the work folder, locked while the process runs. */
record Identity(String name, FileChannel lock) implements AutoCloseable {
    private static final int LENGTH = 12;

    static Identity claim(Path workDir) {
        Path file = workDir.resolve("identity");
        try {
            Files.createDirectories(workDir);
            FileChannel channel = FileChannel.open(
                    file, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
            if (!tryLock(channel)) {
                channel.close();
                throw new ProblemException(
                        Reason.FAILED_PRECONDITION,
                        "work folder " + workDir + " is in use by another controller",
                        "Give each its own --work-dir.");
            }
            return new Identity(readOrMake(channel), channel);
        } catch (IOException e) {
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    "cannot write " + file + ": " + e,
                    "Name a writable folder with --work-dir.",
                    e);
        }
    }

    private static boolean tryLock(FileChannel channel) throws IOException {
        try {
            return channel.tryLock() != null;
        } catch (OverlappingFileLockException e) {
            return false;
        }
    }

    private static String readOrMake(FileChannel channel) throws IOException {
        byte[] stored = new byte[LENGTH];
        channel.read(ByteBuffer.wrap(stored), 0);
        String name = new String(stored, UTF_8);
        if (!name.matches("[0-9a-f]+")) {
            name = UUID.randomUUID().toString().replace("-", "").substring(0, LENGTH);
            channel.truncate(0).write(ByteBuffer.wrap(name.getBytes(UTF_8)), 0);
        }
        return name;
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }
}
