package dev.plumb.api.source;

import dev.plumb.api.Internal;
import java.util.List;
import java.util.stream.Stream;

/**
 * Files and folders of Git that cover all that a render looked at, be it only to find nothing there. A commit that changes
 * none of them renders alike.
 *
 * @param paths from the root of the repository, for which "" stands
 */
@Internal
public record PathsRead(List<String> paths) {
    public static final PathsRead NONE = new PathsRead(List.of());

    // They are stored in an annotation of each Application.
    private static final int MOST = 12;

    /** Where the paths are too many, folders above them stand in. */
    public static PathsRead covering(Stream<String> read) {
        List<String> paths = read.distinct().sorted().toList();
        if (paths.size() <= MOST) {
            return new PathsRead(paths);
        }
        long deepest = paths.stream().mapToLong(PathsRead::depth).max().orElseThrow();
        return covering(paths.stream()
                .map(path -> depth(path) < deepest ? path : path.substring(0, Math.max(0, path.lastIndexOf('/')))));
    }

    /** A changed path above one that was read counts too, since a file or a symlink may have replaced a folder. */
    public boolean areTouchedBy(List<String> changedPaths) {
        for (String changed : changedPaths) {
            for (String read : paths) {
                if (read.equals(changed) || holds(read, changed) || holds(changed, read)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Whether a folder holds a path, at any depth. */
    public static boolean holds(String folder, String path) {
        return folder.isEmpty() || (path.startsWith(folder) && path.startsWith("/", folder.length()));
    }

    private static long depth(String path) {
        return path.chars().filter(character -> character == '/').count();
    }
}
