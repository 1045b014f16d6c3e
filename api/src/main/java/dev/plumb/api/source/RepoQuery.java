package dev.plumb.api.source;

import dev.plumb.api.config.Installation;

/** A question about one repository at one revision, asked with the credentials that a project ("" for none) may use. */
public record RepoQuery(
        String repoURL, String revision, String project, Installation installation, Freshness freshness) {}
