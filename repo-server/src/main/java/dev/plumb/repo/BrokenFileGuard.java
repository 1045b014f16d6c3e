package dev.plumb.repo;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.plumb.api.model.Source;
import dev.plumb.api.problem.Problem;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.source.RenderHistory;
import dev.plumb.api.text.Digests;
import dev.plumb.repo.git.GitTree;
import dev.plumb.repo.render.RenderResult;
import dev.plumb.repo.render.SourceJob;
import dev.plumb.repo.tree.FolderTree;
import dev.plumb.repo.tree.SourceTree;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * Fails a render that skipped a file which used to give manifests, so that a typo prunes nothing. It finds the earlier
 * renders, and {@link SkipRules} compares.
 *
 * <ul>
 *   <li>A render that skipped nothing costs nothing here.
 *   <li>What a file used to give is read at the request's baselines, so nothing has to be remembered across restarts.
 *   <li>A baseline that is gone, or is later than the revision, says nothing. The file's own history then stands in.
 * </ul>
 */
final class BrokenFileGuard {
    private static final int MOST_EARLIER_VERSIONS = 20;

    private final RenderCache cache;

    /** Digests of the checks that found nothing. A baseline that is gone would otherwise be asked for at every poll. */
    private final Cache<String, Boolean> passed =
            Caffeine.newBuilder().maximumSize(20_000).executor(Runnable::run).build();

    BrokenFileGuard(RenderCache cache) {
        this.cache = cache;
    }

    /** @param jobAt opens the same source at another revision */
    CompletableFuture<RenderResult> check(
            SourceJob job, RenderResult result, Function<String, CompletableFuture<SourceJob>> jobAt) {
        if (result.skips().isEmpty()) {
            return completedFuture(result);
        }
        RenderHistory history = job.request().history();
        Source source = job.request().sources().get(job.index());
        Comparison comparison = new Comparison(job, result, jobAt);
        CompletableFuture<Optional<Problem>> found = history.knows(source)
                ? firstProblem(history.baselinesOf(source, job.revision()), comparison::withBaseline)
                : completedFuture(comparison).thenComposeAsync(Comparison::asNewSource, cache.readers());
        return found.thenApply(problem -> {
            if (problem.isPresent()) {
                throw new ProblemException(problem.get());
            }
            return result;
        });
    }

    private static CompletableFuture<Optional<Problem>> firstProblem(
            List<String> revisions, Function<String, CompletableFuture<Optional<Problem>>> check) {
        CompletableFuture<Optional<Problem>> found = completedFuture(Optional.empty());
        for (String revision : revisions) {
            found = found.thenCompose(
                    problem -> problem.isPresent() ? completedFuture(problem) : check.apply(revision));
        }
        return found;
    }

    /** Compares one render with earlier ones. */
    private final class Comparison {
        private final SourceJob job;
        private final RenderResult result;
        private final Function<String, CompletableFuture<SourceJob>> jobAt;
        private final SkipRules rules;

        Comparison(SourceJob job, RenderResult result, Function<String, CompletableFuture<SourceJob>> jobAt) {
            this.job = job;
            this.result = result;
            this.jobAt = jobAt;
            this.rules = new SkipRules(job, result);
        }

        CompletableFuture<Optional<Problem>> withBaseline(String revision) {
            String key = Digests.sha256(
                    List.of(job.source(), revision, result.content().digest(), result.skips(), rules.skippedEntries())
                            .toString());
            if (passed.getIfPresent(key) != null) {
                return completedFuture(Optional.empty());
            }
            return jobAt.apply(revision)
                    .thenCompose(baseline -> with(baseline)
                            .thenComposeAsync(
                                    problem -> problem.isPresent() && precedes(baseline)
                                            ? withOwnHistory()
                                            : completedFuture(problem),
                                    cache.readers()))
                    .exceptionallyComposeAsync(
                            failure -> isOutage(failure)
                                    ? CompletableFuture.failedFuture(failure)
                                    : withLostBaseline(revision),
                            cache.readers())
                    .thenApply(problem -> {
                        if (problem.isEmpty()) {
                            passed.put(key, true);
                        }
                        return problem;
                    });
        }

        /** A file may have been put to other use long before, so only one that still resembles a manifest is looked into. */
        CompletableFuture<Optional<Problem>> asNewSource() {
            return new Comparison(job, new RenderResult(result.content(), rules.resemblingManifests()), jobAt)
                    .withOwnHistory();
        }

        private CompletableFuture<Optional<Problem>> withLostBaseline(String revision) {
            return withOwnHistory()
                    .thenApplyAsync(problem -> problem.or(() -> rules.byResemblance(revision)), cache.readers());
        }

        private CompletableFuture<Optional<Problem>> withOwnHistory() {
            List<String> paths =
                    rules.skippedEntries().stream().map(SourceTree.Entry::path).toList();
            List<String> earlier = job.tree() instanceof GitTree tree && !paths.isEmpty()
                    ? tree.revisionsBeforeChangesTo(paths, MOST_EARLIER_VERSIONS)
                    : List.of();
            return firstProblem(earlier, revision -> jobAt.apply(revision)
                    .thenCompose(this::with)
                    .exceptionallyCompose(failure -> isOutage(failure)
                            ? CompletableFuture.failedFuture(failure)
                            : completedFuture(Optional.empty())));
        }

        private CompletableFuture<Optional<Problem>> with(SourceJob earlier) {
            return rules.changedSince(earlier.tree()).isEmpty()
                    ? completedFuture(Optional.empty())
                    : cache.result(earlier)
                            .thenApplyAsync(before -> rules.against(earlier, before.result()), cache.readers());
        }

        private boolean precedes(SourceJob baseline) {
            return job.tree() instanceof GitTree own && baseline.tree() instanceof GitTree other && own.precedes(other);
        }

        /** An outage is no answer, so the render fails until it is over. A local directory must render without its host. */
        private boolean isOutage(Throwable failure) {
            return Problem.of(failure).reason() == Reason.UNAVAILABLE && !(job.tree() instanceof FolderTree);
        }
    }
}
