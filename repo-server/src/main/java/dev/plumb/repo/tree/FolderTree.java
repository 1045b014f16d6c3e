package dev.plumb.repo.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * A working tree on disk, without its {@code .git}. Its files may change at any time, so no two instances share an id
 * and nothing that was rendered from one is reused for the next.
 */
public final class FolderTree implements SourceTree {
    private final Path root;
    private final String instance = UUID.randomUUID().toString();

    public FolderTree(Path folder) {
        if (!Files.isDirectory(folder)) {
            throw new ProblemException(Reason.NOT_FOUND, folder + " is not a directory", "Check the path.");
        }
        try {
            this.root = folder.toRealPath();
        } catch (IOException e) {
            throw unreadable(folder.toString(), e);
        }
    }

    @Override
    public String revision() {
        return "local";
    }

    @Override
    public Optional<Entry> entry(String path) {
        String parent = TreePaths.parent(path);
        boolean reachable = path.isEmpty() || isDirectory(parent);
        return reachable ? stat(path) : Optional.empty();
    }

    @Override
    public List<Entry> list(String directory) {
        if (!isDirectory(directory)) {
            return List.of();
        }
        try (Stream<Path> children = Files.list(root.resolve(directory))) {
            return children.map(child -> child.getFileName().toString())
                    .sorted()
                    .flatMap(name -> stat(TreePaths.child(directory, name)).stream())
                    .toList();
        } catch (IOException e) {
            throw unreadable(directory, e);
        }
    }

    @Override
    public long size(Entry entry) {
        try {
            return entry.kind() == Kind.SYMLINK ? target(entry).length : Files.size(root.resolve(entry.path()));
        } catch (IOException e) {
            throw unreadable(entry.path(), e);
        }
    }

    @Override
    public InputStream open(Entry entry) {
        try {
            return entry.kind() == Kind.SYMLINK
                    ? new ByteArrayInputStream(target(entry))
                    : Files.newInputStream(root.resolve(entry.path()));
        } catch (IOException e) {
            throw unreadable(entry.path(), e);
        }
    }

    @Override
    public List<Entry> symlinks() {
        return symlinksIn("").toList();
    }

    private Stream<Entry> symlinksIn(String directory) {
        return list(directory).stream()
                .filter(entry -> !entry.isFile())
                .flatMap(entry -> entry.kind() == Kind.SYMLINK ? Stream.of(entry) : symlinksIn(entry.path()));
    }

    private boolean isDirectory(String path) {
        return entry(path).filter(entry -> entry.kind() == Kind.DIRECTORY).isPresent();
    }

    private byte[] target(Entry link) throws IOException {
        return Files.readSymbolicLink(root.resolve(link.path())).toString().getBytes(UTF_8);
    }

    private Optional<Entry> stat(String path) {
        Path file = root.resolve(path);
        try {
            var found = Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
            if (found.isOther() || ("/" + path).endsWith("/.git")) {
                return Optional.empty();
            }
            Kind ofFile = Files.isExecutable(file) ? Kind.EXECUTABLE : Kind.FILE;
            Kind kind = found.isSymbolicLink() ? Kind.SYMLINK : found.isDirectory() ? Kind.DIRECTORY : ofFile;
            return Optional.of(new Entry(path, kind, instance + path));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw unreadable(path, e);
        }
    }

    private static ProblemException unreadable(String path, IOException cause) {
        return new ProblemException(
                Reason.UNAVAILABLE,
                "cannot read " + path + ": " + cause,
                "Check that it exists and may be read.",
                cause);
    }
}
