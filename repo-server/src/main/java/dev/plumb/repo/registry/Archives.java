package dev.plumb.repo.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.repo.tree.SourceTree.Kind;
import dev.plumb.repo.tree.TreePaths;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.io.input.ProxyInputStream;

/** Unpacks tar archives, compressed or not. */
final class Archives {
    private static final int GZIP_FIRST_BYTE = 0x1f;
    private static final int BLOCK = 512;
    private static final int OWNER_MAY_RUN = 0x40;

    /** The parser holds an entry's headers in memory, however long they claim to be. */
    private static final long LONGEST_HEADERS = 1 << 20;

    enum Layout {
        /** Everything lies in one top directory, which is dropped. */
        CHART,
        PLAIN
    }

    private Archives() {}

    static PackedTree unpack(Download archive, Layout layout, Path into, SizeLimit limit) throws IOException {
        try (InputStream content = archive.tree().open(archive.file())) {
            return unpack(content, layout, into, limit);
        }
    }

    static PackedTree unpack(InputStream archive, Layout layout, Path into, SizeLimit limit) throws IOException {
        try (var builder = new PackedTree.Builder(into, limit);
                var counted = new Counted(uncompressed(archive));
                var tar = new TarArchiveInputStream(counted, UTF_8.name())) {
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                counted.stopAt = Long.MAX_VALUE;
                limit.check(counted.getCount() + entry.getSize());
                add(builder, entry, tar, layout);
                counted.stopAt = counted.getCount() + LONGEST_HEADERS;
            }
            if (counted.getCount() < BLOCK) {
                throw new IOException("it is too short to be an archive");
            }
            // Reading on to the end makes gzip check that nothing was lost.
            counted.transferTo(OutputStream.nullOutputStream());
            return builder.build();
        }
    }

    private static InputStream uncompressed(InputStream content) throws IOException {
        InputStream buffered = new BufferedInputStream(content);
        buffered.mark(1);
        int first = buffered.read();
        buffered.reset();
        return first == GZIP_FIRST_BYTE ? new GZIPInputStream(buffered) : buffered;
    }

    private static void add(PackedTree.Builder tree, TarArchiveEntry entry, InputStream content, Layout layout)
            throws IOException {
        String path = pathOf(entry.getName(), layout);
        if (path.isEmpty() || entry.isDirectory()) {
            tree.addDirectory(path);
        } else if (entry.isSymbolicLink()) {
            tree.add(
                    path,
                    Kind.SYMLINK,
                    new ByteArrayInputStream(entry.getLinkName().getBytes(UTF_8)));
        } else if (entry.isLink()) {
            tree.addHardLink(path, pathOf(entry.getLinkName(), layout));
        } else {
            tree.add(path, (entry.getMode() & OWNER_MAY_RUN) == 0 ? Kind.FILE : Kind.EXECUTABLE, content);
        }
    }

    private static String pathOf(String name, Layout layout) {
        String path = TreePaths.join("", name)
                .orElseThrow(() -> new ProblemException(
                        Reason.INVALID_INPUT,
                        "the archive's entry " + name + " leads outside it",
                        "Package it again."));
        return layout == Layout.PLAIN ? path : path.replaceFirst("^[^/]*/?", "");
    }

    private static final class Counted extends ProxyInputStream {
        private long count;
        long stopAt = LONGEST_HEADERS;

        Counted(InputStream content) {
            super(content);
        }

        long getCount() {
            return count;
        }

        @Override
        protected void afterRead(int bytes) throws IOException {
            count += Math.max(0, bytes);
            if (count > stopAt) {
                throw new IOException("an entry's headers are too long");
            }
        }
    }
}
