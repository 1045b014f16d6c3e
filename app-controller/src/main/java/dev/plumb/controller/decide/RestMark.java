package dev.plumb.controller.decide;

import dev.plumb.api.Internal;
import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.config.Installation;
import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.AppProject;
import dev.plumb.api.model.Application;
import dev.plumb.api.model.ApplicationStatus;
import dev.plumb.api.model.HealthStatus;
import dev.plumb.api.model.Names;
import dev.plumb.api.model.Phase;
import dev.plumb.api.model.SyncStatus;
import dev.plumb.api.source.PathsRead;
import dev.plumb.api.source.Rendered;
import dev.plumb.api.text.Digests;
import dev.plumb.controller.compare.Compared;
import dev.plumb.controller.health.AppReadiness;
import dev.plumb.controller.live.LiveObject;
import dev.plumb.controller.plan.StateAnnotation;
import dev.plumb.controller.queue.Outcome;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * What a pass saw when it left an Application with nothing to do: the paths that its render read, a digest of its spec,
 * Plumb's annotations, its revisions, the settings and projects, and one of the versions of its live objects. After a restart, an
 * Application for which all of that is still the same, and whose paths no commit has touched, need not be among the first
 * to be rendered and compared.
 *
 * <p>It only decides when a comparison runs, and never stands in for one. It causes no write of its own, so it may be out
 * of date, which costs a comparison at once.
 */
@Internal
public final class RestMark {
    private static final StateAnnotation<Stored> STORED = new StateAnnotation<>("at-rest", Stored.class);
    static final String ANNOTATION = STORED.key();
    private static final int LENGTH = 16;

    private record Stored(String digest, String objects, List<String> paths) {}

    private record Configuration(String digest) {
        static Configuration of(Installation installation) {
            return new Configuration(digestOf(List.of(
                    installation.settings().values(),
                    installation.parameters().values(),
                    installation.projects().stream()
                            .collect(Collectors.toMap(
                                    project -> project.metadata().name(), AppProject::spec)))));
        }
    }

    private RestMark() {}

    /** Adds the mark to a decision that is to be written anyway, and that leaves the Application at rest. */
    public static Decision addTo(Decision decision, Application stored, Observation seen, Installation installation) {
        if (!(seen instanceof Observation.Current current)
                || !(current.newest() instanceof Rendering.Done newest)
                || !(decision.outcome() instanceof Outcome.Settled)
                || !looksAtRest(decision.app())
                || decision.app().equals(stored)
                || !Deletion.heldHooks(newest.comparison()).isEmpty()) {
            return decision;
        }
        List<LiveObject> live = newest.comparison().stream()
                .map(Compared::live)
                .filter(Objects::nonNull)
                .toList();
        // An Application may deploy itself or its parent, and each mark would then outdate itself by being written.
        if (live.stream().anyMatch(object -> object.key().is(ApiType.APPLICATION.groupKind()))) {
            return decision;
        }
        Rendered rendered = newest.rendered();
        return rendered.pathsRead()
                .map(read -> new Stored(
                        digestOf(decision.app(), rendered.revisions(), installation), versionsOf(live), read.paths()))
                .map(mark -> decision.annotate(ANNOTATION, STORED.text(mark)))
                .orElse(decision);
    }

    /** Whether it is worth asking {@link #holds}. */
    public static boolean mayHold(Application app) {
        return app.metadata().annotations().containsKey(ANNOTATION) && looksAtRest(app);
    }

    /** Whether the Application and its settings are as the mark says. */
    public static boolean holds(Application app, Installation installation) {
        return mayHold(app)
                && STORED.read(app.metadata())
                        .digest()
                        .equals(digestOf(app, app.status().sync().allRevisions(), installation));
    }

    /** Whether its live objects are those that the mark says, at the same versions. */
    public static boolean holdsForObjects(Application app, Collection<LiveObject> tracked) {
        // An aggregated API may give no versions, and then any object may have changed.
        return tracked.stream().noneMatch(object -> object.resourceVersion().isEmpty())
                && STORED.read(app.metadata()).objects().equals(versionsOf(tracked));
    }

    /** At the revisions in the status. It means nothing unless the mark {@link #holds}. */
    public static PathsRead pathsRead(Application app) {
        return new PathsRead(STORED.read(app.metadata()).paths());
    }

    // A Degraded Application may be due for a rollback, and one whose sync has failed for another sync.
    private static boolean looksAtRest(Application app) {
        ApplicationStatus status = app.status();
        return status.sync().status() == SyncStatus.SYNCED
                && status.health().status() != HealthStatus.DEGRADED
                && status.conditions().isEmpty()
                && app.operation() == null
                && (status.operationState() == null || status.operationState().phase() == Phase.SUCCEEDED)
                && !AppReadiness.lastFullSyncFailed(app)
                && !app.metadata().isBeingDeleted()
                && !app.metadata().annotations().containsKey(Names.REFRESH);
    }

    private static String digestOf(Application app, List<String> revisions, Installation installation) {
        Map<String, String> annotations = new HashMap<>(app.metadata().plumbAnnotations());
        annotations.remove(ANNOTATION);
        return digestOf(List.of(
                app.spec(),
                annotations,
                app.metadata().finalizers(),
                installation.derive(Configuration.class, Configuration::of).digest(),
                revisions));
    }

    private static String versionsOf(Collection<LiveObject> live) {
        return digestOf(live.stream()
                .map(object -> object.uid() + " " + object.resourceVersion())
                .sorted()
                .toList());
    }

    private static String digestOf(List<?> parts) {
        return Digests.sha256(Json.bytes(Json.sorted(Binder.tree(parts)))).substring(0, LENGTH);
    }
}
