package dev.plumb.api.source;

import java.util.List;

/**
 * What a repository offers.
 *
 * @param branches short names, sorted, as are the tags
 * @param charts those that the index of a Helm repository lists, sorted
 */
public record RepoRefs(List<String> branches, List<String> tags, List<Chart> charts) {
    public record Chart(String name, List<String> versions) {}

    public RepoRefs(List<String> branches, List<String> tags) {
        this(branches, tags, List.of());
    }
}
