package dev.plumb.repo.tree;

import dev.plumb.api.problem.ProblemException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;

/**
 * The files of one revision, read in place. Safe for many threads. A fault is thrown as a {@link ProblemException}.
 *
 * <p>A path is relative to the root and already normalised: segments joined by "/", no "." or "..", and "" for the root
 * itself. Symlinks are never followed. Submodules look like directories.
 */
public interface SourceTree {
    enum Kind {
        FILE,
        EXECUTABLE,
        DIRECTORY,
        SYMLINK
    }

    /** @param id changes whenever the content changes, and for a directory whenever anything beneath it does */
    record Entry(String path, Kind kind, String id) {
        /** The last segment of the path. */
        public String name() {
            return path.substring(path.lastIndexOf('/') + 1);
        }

        public boolean isFile() {
            return kind == Kind.FILE || kind == Kind.EXECUTABLE;
        }
    }

    /** The commit, chart version or digest. */
    String revision();

    Optional<Entry> entry(String path);

    /** What a directory directly holds, sorted by name; empty for a path that is no directory. */
    List<Entry> list(String directory);

    /** The length in bytes of a file, or of a symlink's target. */
    long size(Entry entry);

    /** The content of a file, or a symlink's target. */
    InputStream open(Entry entry);

    /** Every symlink in the tree. */
    List<Entry> symlinks();
}
