package dev.plumb.controller.appset.provider;

import java.util.List;
import java.util.Optional;

/** What every host can say about a repository that it listed. */
public interface RepositoryHost {
    record Branch(String name, String sha) {}

    List<Branch> branches(HostedRepository repository);

    Optional<Branch> defaultBranch(HostedRepository repository);

    /** Whether a file or directory exists on a branch. */
    boolean hasPath(HostedRepository repository, String branch, String path);
}
