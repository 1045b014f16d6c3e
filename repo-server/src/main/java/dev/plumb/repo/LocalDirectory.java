package dev.plumb.repo;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.repo.tree.TreePaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A directory on disk, as a path within the folder that stands for its repository. */
record LocalDirectory(Path root, String path) {
    /** @param sourcePath the Application's own path, which tells where the root is when no Git working tree does */
    static LocalDirectory of(Path directory, @Nullable Path repoRoot, String sourcePath) {
        Path real = real(directory);
        Path root = repoRoot == null ? rootAround(real, sourcePath) : real(repoRoot);
        if (!real.startsWith(root)) {
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    directory + " is not inside " + root,
                    "Name a root that holds the directory.");
        }
        return new LocalDirectory(
                root, real.equals(root) ? "." : root.relativize(real).toString());
    }

    private static Path rootAround(Path directory, String sourcePath) {
        for (Path folder = directory; folder != null; folder = folder.getParent()) {
            if (Files.exists(folder.resolve(".git"))) {
                return folder;
            }
        }
        String path = TreePaths.join("", sourcePath).orElse("");
        return !path.isEmpty() && directory.endsWith(path)
                ? directory.resolve(TreePaths.from(path, "")).normalize()
                : directory;
    }

    private static Path real(Path folder) {
        try {
            return folder.toRealPath();
        } catch (IOException e) {
            throw new ProblemException(
                    Reason.NOT_FOUND, "the directory " + folder + " does not exist", "Check the path.", e);
        }
    }
}
