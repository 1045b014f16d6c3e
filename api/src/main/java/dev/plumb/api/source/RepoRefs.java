package dev.plumb.api.source;

import java.util.List;

/** The short names of a repository's branches and tags, sorted. */
public record RepoRefs(List<String> branches, List<String> tags) {}
