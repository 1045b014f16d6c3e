package dev.plumb.api.source;

import dev.plumb.api.Internal;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/**
 * Turns sources into manifests. No call blocks: one that needs the network, a tool or much work returns a future that
 * completes later, and one that the caches can answer returns a completed future. A future fails with a
 * {@link ProblemException} that holds no credentials; a failure is never an empty result.
 */
public interface ManifestSource {
    /** Cancelling the future may stop the work, unless somebody else waits for the same. */
    CompletableFuture<Rendered> render(RenderRequest request);

    /** Renders with a tar archive standing in for the repository of the first source that has a path or a chart. */
    default CompletableFuture<Rendered> renderArchive(RenderRequest request, byte[] archive) {
        return CompletableFuture.failedFuture(
                new ProblemException(Reason.UNSUPPORTED, "this source renders no archives", ""));
    }

    /** Says that an Application will ask for no more renders, so that what is kept under its name can go. */
    @Internal
    default void forget(ObjectName application) {}

    /** Says that the calls which follow may need a pushed commit, so that it can be fetched sooner. It changes no answer. */
    @Internal
    default void expect(Push push) {}

    /** Every file of a Git revision, and the content of those that the request asks for. */
    CompletableFuture<RepoFiles> files(RepoQuery query, Predicate<String> wantedPaths);

    /**
     * The files that differ between a commit and a Git revision. Where they are too many to list, "" stands for the rest. A
     * source that gives no {@link Rendered.Part#pathsRead} may miss some.
     */
    @Internal
    default CompletableFuture<List<String>> changedPaths(RepoQuery query, String sinceCommit) {
        return CompletableFuture.completedFuture(List.of());
    }

    /** The commit that a Git revision names. */
    CompletableFuture<CommitInfo> commit(RepoQuery query);

    /** The branches and tags of a Git repository. It also proves that any kind of repository can be reached. */
    CompletableFuture<RepoRefs> refs(RepoQuery query);
}
