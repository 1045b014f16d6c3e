package dev.plumb.repo.tree;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;

/** Arithmetic on the normalised paths of a {@link SourceTree}. */
public final class TreePaths {
    private TreePaths() {}

    public static String parent(String path) {
        return path.substring(0, Math.max(0, path.lastIndexOf('/')));
    }

    public static String child(String directory, String name) {
        return directory.isEmpty() || name.isEmpty() ? directory + name : directory + "/" + name;
    }

    /** The path of something beneath a directory, as seen from there. */
    public static String below(String directory, String path) {
        return directory.isEmpty() ? path : path.substring(directory.length() + 1);
    }

    /** Joins by spelling alone. Empty where the path is absolute or climbs above the root. */
    public static Optional<String> join(String directory, String path) {
        if (path.startsWith("/")) {
            return Optional.empty();
        }
        Deque<String> steps = new ArrayDeque<>();
        for (String step : child(directory, path).split("/")) {
            if (step.equals("..")) {
                if (steps.pollLast() == null) {
                    return Optional.empty();
                }
            } else if (!step.isEmpty() && !step.equals(".")) {
                steps.addLast(step);
            }
        }
        return Optional.of(String.join("/", steps));
    }

    /** The way from a directory up to the root, and from there down to a path. */
    public static String from(String directory, String path) {
        return directory.isEmpty() ? path : "../".repeat(directory.split("/").length) + path;
    }
}
