package dev.plumb.controller.app;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Scheduler;
import dev.plumb.api.cluster.Clusters;
import dev.plumb.api.config.Installation;
import dev.plumb.api.model.Application;
import dev.plumb.api.model.Source;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.project.ProjectRules;
import dev.plumb.api.repository.RepoUrls;
import dev.plumb.api.source.Freshness;
import dev.plumb.api.source.ManifestSource;
import dev.plumb.api.source.PathsRead;
import dev.plumb.api.source.RepoQuery;
import dev.plumb.controller.compare.AppContext;
import dev.plumb.controller.decide.RestMark;
import dev.plumb.controller.queue.Turnstile;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/**
 * Finds the Applications that commits have touched since their status was written, so that after a start these go
 * first and the others can wait. It asks Git which paths changed, once for all that have the same question.
 */
final class MissedCommits {
    // Few enough that the fetch for a push does not queue behind these.
    private static final int FETCHES_AT_ONCE = 4;
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private record Question(RepoQuery query, String since) {}

    /**
     * What an Application's status was rendered from. It holds little, so that it can be kept for the next push.
     *
     * @param revisions one for each source; none at all where Git may not or cannot be asked
     */
    record Recorded(
            Installation installation, String project, List<Source> sources, List<String> revisions, PathsRead read) {
        static Recorded of(Application app, Installation installation) {
            List<Source> sources = app.spec().allSources();
            List<String> revisions = app.status().sync().allRevisions();
            boolean askable =
                    revisions.size() == sources.size() && !revisions.contains("") && mayFetch(app, installation);
            return new Recorded(
                    installation,
                    app.spec().projectName(),
                    sources,
                    askable ? revisions : List.of(),
                    RestMark.pathsRead(app));
        }

        /** Whether a chart or an artifact is named by a range or a tag, which only its registry can resolve. */
        private boolean mayHaveAnotherVersion() {
            return IntStream.range(0, revisions.size())
                    .anyMatch(i -> !sources.get(i).isGit()
                            && !sources.get(i).targetRevision().equals(revisions.get(i)));
        }
    }

    private final ManifestSource source;
    private final Turnstile fetches = new Turnstile("missed-commits", FETCHES_AT_ONCE, PATIENCE);
    private final Cache<Question, CompletableFuture<List<String>>> answers = Caffeine.newBuilder()
            .expireAfterWrite(Duration.ofMinutes(1))
            .scheduler(Scheduler.systemScheduler())
            .build();

    MissedCommits(ManifestSource source) {
        this.source = source;
    }

    /** Runs the action, on any thread, for each source whose own paths were touched. A fault is left for the pass to report. */
    void ifTouched(Recorded recorded, Freshness freshness, Runnable action) {
        List<FollowedSource> followed = FollowedSource.allOf(recorded.sources());
        List<CompletableFuture<List<String>>> changes = changesOf(recorded, freshness);
        for (int i = 0; i < changes.size(); i++) {
            FollowedSource paths = followed.get(i);
            var unused = changes.get(i).thenAccept(changed -> {
                if (paths.touchBy(changed) != FollowedSource.Touch.NONE) {
                    action.run();
                }
            });
        }
    }

    /** False only where every source is known to be as it was in the paths that were read. The future never fails. */
    CompletableFuture<Boolean> mayHaveTouched(Recorded recorded, Freshness freshness) {
        if (recorded.revisions().isEmpty() || recorded.mayHaveAnotherVersion()) {
            return CompletableFuture.completedFuture(true);
        }
        List<CompletableFuture<List<String>>> changes = changesOf(recorded, freshness);
        return CompletableFuture.allOf(changes.toArray(CompletableFuture<?>[]::new))
                .handle((done, failure) -> failure != null
                        || changes.stream().anyMatch(change -> recorded.read().areTouchedBy(change.join())));
    }

    /** For each recorded revision, the paths that have changed in Git since. */
    private List<CompletableFuture<List<String>>> changesOf(Recorded recorded, Freshness freshness) {
        List<CompletableFuture<List<String>>> changes = new ArrayList<>();
        for (int i = 0; i < recorded.revisions().size(); i++) {
            Source one = recorded.sources().get(i);
            var query = new RepoQuery(
                    one.repoURL(), one.trackedRevision(), recorded.project(), recorded.installation(), freshness);
            changes.add(
                    one.isGit()
                            ? answers.get(
                                    new Question(query, recorded.revisions().get(i)), this::ask)
                            : CompletableFuture.completedFuture(List.of()));
        }
        return changes;
    }

    private CompletableFuture<List<String>> ask(Question question) {
        var turn = new CompletableFuture<Void>();
        CompletableFuture<List<String>> answer =
                turn.thenCompose(begun -> source.changedPaths(question.query(), question.since()));
        fetches.enter(RepoUrls.host(question.query().repoURL()), turn, CompletableFuture.allOf(answer));
        return answer;
    }

    private static boolean mayFetch(Application app, Installation installation) {
        try {
            return AppContext.refusal(
                            app,
                            ProjectRules.of(installation, app.spec().projectName()),
                            Clusters.of(installation).resolve(app.spec().destination()))
                    .isEmpty();
        } catch (ProblemException e) {
            return false;
        }
    }
}
