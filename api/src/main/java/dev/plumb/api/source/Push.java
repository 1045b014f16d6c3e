package dev.plumb.api.source;

import java.time.Instant;
import java.util.List;

/**
 * Word that a repository changed. It is a hint from outside, so it may only cause a refresh.
 *
 * @param repoUrls every URL that the host gives for the repository
 * @param refs the full names of the refs that moved; empty where the host does not say
 * @param changedPaths used only to decide who goes first; may be incomplete
 */
public record Push(
        List<String> repoUrls, List<String> refs, String defaultBranch, List<String> changedPaths, Instant heardAt) {}
