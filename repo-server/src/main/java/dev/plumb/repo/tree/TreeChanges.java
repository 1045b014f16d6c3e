package dev.plumb.repo.tree;

import dev.plumb.api.Internal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Lists the files in which two trees differ, reading only the directories that do. */
@Internal
public final class TreeChanges {
    private static final int MOST_ENTRIES = 10_000;

    private TreeChanges() {}

    /** What was added, changed or removed. Where a great deal differs, the list ends early with "", the root. */
    public static List<String> between(SourceTree before, SourceTree after) {
        Set<String> files = new TreeSet<>();
        Set<String> folders = new HashSet<>();
        Deque<String> ahead = new ArrayDeque<>(List.of(""));
        while (!ahead.isEmpty() && files.size() + folders.size() < MOST_ENTRIES) {
            String folder = ahead.remove();
            Set<SourceTree.Entry> different = new HashSet<>(before.list(folder));
            for (SourceTree.Entry entry : after.list(folder)) {
                if (!different.remove(entry)) {
                    different.add(entry);
                }
            }
            for (SourceTree.Entry entry : different) {
                if (entry.kind() != SourceTree.Kind.DIRECTORY) {
                    files.add(entry.path());
                } else if (folders.add(entry.path())) {
                    ahead.add(entry.path());
                }
            }
        }
        boolean whole = ahead.isEmpty() && files.size() <= MOST_ENTRIES;
        return Stream.concat(files.stream().limit(MOST_ENTRIES), whole ? Stream.empty() : Stream.of(""))
                .toList();
    }
}
