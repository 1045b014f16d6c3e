package dev.plumb.sandbox.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plumb.api.yaml.Yaml;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.eclipse.jgit.lib.FileMode;
import tools.jackson.databind.JsonNode;

/** What a commit puts at a path, where plain text or bytes cannot say it. */
public final class GitFile {
    /** Removes the file or folder at the path. */
    public static final GitFile DELETED = new GitFile(FileMode.MISSING, new byte[0]);

    private final FileMode mode;
    private final byte[] bytes;

    private GitFile(FileMode mode, byte[] bytes) {
        this.mode = mode;
        this.bytes = bytes;
    }

    public static GitFile symlink(String target) {
        return new GitFile(FileMode.SYMLINK, target.getBytes(UTF_8));
    }

    public static GitFile executable(String text) {
        return new GitFile(FileMode.EXECUTABLE_FILE, text.getBytes(UTF_8));
    }

    /** A submodule at a commit. The commit also needs a {@code .gitmodules} file. */
    public static GitFile submodule(String commit) {
        return new GitFile(FileMode.GITLINK, commit.getBytes(UTF_8));
    }

    static GitFile of(Object content) {
        if (content instanceof GitFile file) {
            return file;
        }
        return new GitFile(
                FileMode.REGULAR_FILE,
                content instanceof byte[] raw ? raw : text(content).getBytes(UTF_8));
    }

    FileMode mode() {
        return mode;
    }

    byte[] bytes() {
        return bytes;
    }

    private static String text(Object content) {
        if (content instanceof CharSequence text) {
            return text.toString();
        }
        if (content instanceof JsonNode document) {
            return Yaml.write(document);
        }
        if (content instanceof Supplier<?> builder) {
            return text(builder.get());
        }
        if (content instanceof List<?> documents) {
            return documents.stream().map(GitFile::text).collect(Collectors.joining("---\n"));
        }
        throw new IllegalArgumentException(
                "cannot commit a " + content.getClass().getName());
    }
}
