package dev.plumb.controller.metrics;

import dev.plumb.api.config.Installation;
import dev.plumb.api.metrics.Metrics;
import dev.plumb.api.model.Application;
import dev.plumb.api.model.ApplicationStatus;
import dev.plumb.api.model.Operation;
import dev.plumb.api.model.OperationState;
import dev.plumb.api.model.Source;
import dev.plumb.api.source.Freshness;
import dev.plumb.api.source.ManifestSource;
import dev.plumb.api.source.RepoQuery;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;

/** Counts finished syncs, and times commits on their way to the cluster. */
public record SyncMetrics(ManifestSource source, Supplier<Installation> installation) {

    /** Takes an Application before and after a write of its status. Does not wait for Git. */
    public void written(Application before, Application after) {
        OperationState state = after.status().operationState();
        if (state != null
                && state.phase().isFinished()
                && !state.equals(before.status().operationState())) {
            count(after, state);
            timeCommit(before, after);
        }
    }

    private void count(Application app, OperationState state) {
        Operation.Sync sync = state.operation().sync();
        Metrics.APP_SYNCS.increment(
                app.metadata().namespace(),
                app.name(),
                app.spec().projectName(),
                StateGauges.server(installation.get(), app.spec().destination()),
                state.phase().toString(),
                Boolean.toString(sync != null && sync.dryRun()));
    }

    // A first sync is left out, as is a repair of drift: how old the commit is then says nothing about delivery.
    private void timeCommit(Application before, Application after) {
        List<ApplicationStatus.Deployed> earlier = before.status().history();
        List<ApplicationStatus.Deployed> history = after.status().history();
        if (earlier.isEmpty() || history.isEmpty()) {
            return;
        }
        ApplicationStatus.Deployed previous = earlier.get(earlier.size() - 1);
        ApplicationStatus.Deployed latest = history.get(history.size() - 1);
        if (latest.id() != previous.id() && latest.initiatedBy().automated()) {
            observe(after.spec().projectName(), previous, latest);
        }
    }

    private void observe(String project, ApplicationStatus.Deployed previous, ApplicationStatus.Deployed latest) {
        Instant live = Instant.now();
        List<Source> sources = Source.inForce(latest.source(), latest.sources());
        List<String> revisions = latest.allRevisions();
        for (int i = 0; i < Math.min(sources.size(), revisions.size()); i++) {
            if (revisions.get(i).matches("[0-9a-f]{40}")
                    && !previous.allRevisions().contains(revisions.get(i))) {
                var query = new RepoQuery(
                        sources.get(i).repoURL(), revisions.get(i), project, installation.get(), Freshness.ANY);
                // A commit that cannot be read costs one observation, and the sync's own status tells of the
                // repository.
                var unused = source.commit(query)
                        .thenAccept(commit ->
                                Metrics.COMMIT_TO_LIVE.observe(Duration.between(commit.date(), live), project));
                return;
            }
        }
    }
}
