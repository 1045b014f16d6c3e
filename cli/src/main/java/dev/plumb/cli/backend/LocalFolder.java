package dev.plumb.cli.backend;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.source.Manifest;
import dev.plumb.api.source.RenderRequest;
import dev.plumb.repo.RepoServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A folder on this machine that stands in for an Application's source.
 *
 * @param root the folder around it that stands in for the whole repository
 */
public record LocalFolder(Path directory, Path root) {
    /** Without a root of its own, it takes the Git working tree around it, or else itself. */
    public static LocalFolder of(Path directory, @Nullable Path root) {
        Path real = real(directory);
        Path top = root == null ? workingTree(real) : real(root);
        if (!real.startsWith(top)) {
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    directory + " is not inside " + root,
                    "Correct --local or --local-repo-root.");
        }
        return new LocalFolder(real, top);
    }

    List<String> render(RepoServer renderer, RenderRequest request) {
        if (request.sources().size() != 1) {
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    "Application " + request.application().name() + ": --local needs exactly one source",
                    "Push a branch, and use --revisions with --source-positions.");
        }
        List<Manifest> manifests = ProblemException.await(renderer.renderLocal(request, directory, root))
                .manifests();
        // No manifests would read as "render from Git", the opposite of what was asked.
        if (manifests.isEmpty()) {
            throw new ProblemException(
                    Reason.INVALID_INPUT, directory + " holds no manifests", "Check the path of --local.");
        }
        return manifests.stream()
                .map(manifest -> new String(manifest.json(), UTF_8))
                .toList();
    }

    private static Path workingTree(Path directory) {
        for (Path folder = directory; folder != null; folder = folder.getParent()) {
            if (Files.exists(folder.resolve(".git"))) {
                return folder;
            }
        }
        return directory;
    }

    private static Path real(Path folder) {
        try {
            if (Files.isDirectory(folder)) {
                return folder.toRealPath();
            }
            throw new ProblemException(Reason.INVALID_INPUT, folder + " is not a folder", "Check its path.");
        } catch (IOException e) {
            throw new ProblemException(Reason.INVALID_INPUT, folder + " cannot be read", "Check its permissions.", e);
        }
    }
}
