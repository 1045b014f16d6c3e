package dev.plumb.repo.registry;

import static java.util.Objects.requireNonNull;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.text.Digests;
import dev.plumb.repo.tree.SourceTree;
import dev.plumb.repo.tree.TreePaths;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.commons.io.input.BoundedInputStream;

/**
 * A tree whose files lie end to end in one file on disk. Names from an archive never become paths on disk, and ids follow
 * content, so they are the same after a restart.
 */
final class PackedTree implements SourceTree {
    private static final int WEIGHT_OF_AN_ENTRY = 16_384;
    private static final int MOST_ENTRIES = 100_000;
    private static final int LONGEST_PATH = 1024;

    private record Span(long offset, long length) {}

    private final Path file;
    private final long length;
    private final String digest;
    private final NavigableMap<String, Entry> entries = new TreeMap<>();
    private final Map<String, Span> spans;

    private PackedTree(Builder built) {
        this.file = built.file;
        this.length = built.length;
        this.spans = built.spans;
        this.digest = Digests.sha256(built.entries.values().stream()
                .map(entry ->
                        entry.kind() + " " + entry.id() + " " + entry.path().length() + " " + entry.path())
                .collect(Collectors.joining()));
        built.entries.forEach((path, entry) -> entries.put(
                path, entry.kind() == Kind.DIRECTORY ? new Entry(path, Kind.DIRECTORY, digest + path) : entry));
    }

    /** Stands for both disk and memory. */
    long weight() {
        return length + (long) entries.size() * WEIGHT_OF_AN_ENTRY;
    }

    Path file() {
        return file;
    }

    boolean isIntact() {
        return file.toFile().length() == length;
    }

    @Override
    public String revision() {
        return digest;
    }

    @Override
    public Optional<Entry> entry(String path) {
        return Optional.ofNullable(entries.get(path));
    }

    @Override
    public List<Entry> list(String directory) {
        // "0" is the character after "/".
        Map<String, Entry> beneath =
                directory.isEmpty() ? entries.tailMap("", false) : entries.subMap(directory + "/", directory + "0");
        return beneath.values().stream()
                .filter(entry -> TreePaths.parent(entry.path()).equals(directory))
                .toList();
    }

    @Override
    public long size(Entry entry) {
        return requireNonNull(spans.get(entry.path())).length();
    }

    @Override
    public InputStream open(Entry entry) {
        Span span = requireNonNull(spans.get(entry.path()));
        try {
            if (!isIntact()) {
                throw new IOException("its size has changed");
            }
            InputStream rest = Channels.newInputStream(FileChannel.open(file).position(span.offset()));
            return BoundedInputStream.builder()
                    .setInputStream(rest)
                    .setMaxCount(span.length())
                    .get();
        } catch (IOException e) {
            throw new ProblemException(
                    Reason.UNAVAILABLE,
                    "a download in the work folder is damaged: " + e,
                    "It will be fetched again.",
                    e);
        }
    }

    @Override
    public List<Entry> symlinks() {
        return entries.values().stream()
                .filter(entry -> entry.kind() == Kind.SYMLINK)
                .toList();
    }

    /** Closing a builder that has built nothing removes its file. */
    static final class Builder implements AutoCloseable {
        private final Path file;
        private final OutputStream output;
        private final SizeLimit limit;
        private final Map<String, Entry> entries = new TreeMap<>(Map.of("", new Entry("", Kind.DIRECTORY, "")));
        private final Map<String, Span> spans = new HashMap<>();
        private final byte[] buffer = new byte[16_384];
        private long length;
        private boolean built;

        Builder(Path file, SizeLimit limit) throws IOException {
            this.file = file;
            this.limit = limit;
            this.output = new BufferedOutputStream(Files.newOutputStream(file));
        }

        void addDirectory(String path) {
            Entry known = entries.get(path);
            if (known == null) {
                put(new Entry(path, Kind.DIRECTORY, ""));
            } else if (known.kind() != Kind.DIRECTORY) {
                throw clash(path);
            }
        }

        void add(String path, Kind kind, InputStream content) throws IOException {
            MessageDigest hash = Digests.newSha256();
            long start = length;
            for (int count = content.read(buffer); count >= 0; count = content.read(buffer)) {
                length += count;
                limit.check(length);
                hash.update(buffer, 0, count);
                output.write(buffer, 0, count);
            }
            put(new Entry(path, kind, HexFormat.of().formatHex(hash.digest())));
            spans.put(path, new Span(start, length - start));
        }

        void addHardLink(String path, String target) {
            Span span = spans.get(target);
            Entry original = entries.get(target);
            if (span == null || original == null) {
                throw new ProblemException(
                        Reason.INVALID_INPUT,
                        "the archive's link " + path + " leads to no file in it",
                        "Package it again.");
            }
            put(new Entry(path, original.kind(), original.id()));
            spans.put(path, span);
        }

        PackedTree build() throws IOException {
            output.close();
            built = true;
            return new PackedTree(this);
        }

        @Override
        public void close() throws IOException {
            try (output) {
                if (!built) {
                    Files.deleteIfExists(file);
                }
            }
        }

        private void put(Entry entry) {
            if (entries.size() >= MOST_ENTRIES || entry.path().length() > LONGEST_PATH) {
                throw new ProblemException(
                        Reason.LIMIT_EXCEEDED,
                        "the archive has more than " + MOST_ENTRIES + " files, or a path longer than " + LONGEST_PATH,
                        "Make it smaller.");
            }
            addDirectory(TreePaths.parent(entry.path()));
            Entry replaced = entries.put(entry.path(), entry);
            if (replaced != null && replaced.kind() == Kind.DIRECTORY) {
                throw clash(entry.path());
            }
        }

        private static ProblemException clash(String path) {
            return new ProblemException(
                    Reason.INVALID_INPUT,
                    "the archive has " + path + " both as a directory and as something else",
                    "Package it again.");
        }
    }
}
