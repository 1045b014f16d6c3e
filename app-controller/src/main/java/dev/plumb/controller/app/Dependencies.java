package dev.plumb.controller.app;

import static java.util.Objects.requireNonNullElse;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.cluster.Cluster;
import dev.plumb.api.cluster.Clusters;
import dev.plumb.api.cluster.KubeApi;
import dev.plumb.api.cluster.StoredObject;
import dev.plumb.api.cluster.WriteOptions;
import dev.plumb.api.model.Application;
import dev.plumb.api.model.ApplicationSpec;
import dev.plumb.api.model.ApplicationStatus;
import dev.plumb.api.model.Condition;
import dev.plumb.api.model.HealthStatus;
import dev.plumb.api.model.Names;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.model.SyncStatus;
import dev.plumb.api.request.AppRequests;
import dev.plumb.api.source.Capabilities;
import dev.plumb.api.source.Freshness;
import dev.plumb.api.source.RenderRequest;
import dev.plumb.api.source.Rendered;
import dev.plumb.controller.compare.AppContext;
import dev.plumb.controller.plan.DependsOn;
import dev.plumb.controller.plan.Pin;
import dev.plumb.controller.status.Draft;
import dev.plumb.controller.status.StatusWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Holds an automated sync until the Applications that it depends on are ready. Of those it tells only whether they are. */
final class Dependencies {
    private static final String CONCERN = "dependencies";

    private final Services services;
    private final AppState state;
    private final Draft draft;
    private final AppContext context;
    private final List<ObjectName> names;
    private boolean broken;

    Dependencies(Services services, AppState state, Draft draft, AppContext context) {
        this.services = services;
        this.state = state;
        this.draft = draft;
        this.context = context;
        names = DependsOn.of(context.app().metadata());
    }

    /** Raises the conditions that no waiting will cure. */
    void check() {
        state.dependencies.keySet().retainAll(names);
        List<Condition> found = new ArrayList<>();
        List<ObjectName> missing =
                names.stream().filter(name -> find(name).isEmpty()).toList();
        if (!missing.isEmpty()) {
            found.add(Condition.of(
                    "DependencyMissingWarning",
                    "Automated sync waits for " + listed(missing) + ", which does not exist. Create it, or correct "
                            + DependsOn.SETTING + "."));
        }
        if (!names.isEmpty()) {
            DependsOn.cycle(state.key, name -> find(name)
                            .map(stored -> DependsOn.of(stored.metadata()))
                            .orElse(List.of()))
                    .ifPresent(chain -> found.add(Condition.of(
                            "DependencyCycleWarning",
                            "Automated sync waits for itself, in a cycle: " + state.key.name() + " -> "
                                    + chain.stream().map(this::disclose).collect(Collectors.joining(" -> "))
                                    + ". Remove one of these from " + DependsOn.SETTING + ".")));
        }
        broken = !found.isEmpty();
        draft.conditions(CONCERN, found);
    }

    boolean areReady() {
        if (broken) {
            return false;
        }
        List<ObjectName> awaited = names.stream()
                .filter(name -> find(name)
                        .filter(stored -> isReady(stored.as(Application.class)))
                        .isEmpty())
                .toList();
        if (!awaited.isEmpty()) {
            draft.conditions(
                    CONCERN,
                    List.of(Condition.of(
                            "DependencyWaitingWarning",
                            "Automated sync waits for " + listed(awaited)
                                    + " to be Synced and Healthy at the newest revision.")));
        }
        return awaited.isEmpty();
    }

    private boolean isReady(Application dependency) {
        ApplicationStatus status = dependency.status();
        return status.sync().status() == SyncStatus.SYNCED
                && status.health().status() == HealthStatus.HEALTHY
                && dependency.operation() == null
                && !dependency.metadata().isBeingDeleted()
                && describesNewest(dependency);
    }

    // One push may change both, and this Application may have heard of it first. So the dependency is rendered from a
    // listing that began after this one's content arrived, and its status counts only if it is about that content.
    private boolean describesNewest(Application dependency) {
        Freshness freshness = Freshness.since(Collections.max(List.of(
                state.wanted.changedAt(),
                state.freshness().listedSince(),
                requireNonNullElse(dependency.status().reconciledAt(), Instant.EPOCH))));
        ApplicationSpec spec = dependency.spec();
        RenderSlot.Result result = state.dependencies
                .computeIfAbsent(dependency.key(), key -> new RenderSlot())
                .poll(
                        new RenderSlot.Inputs(
                                new Pin(spec.allSources(), List.of(), List.of()),
                                spec.projectName(),
                                spec.destination(),
                                // Only its digest is read.
                                List.of()),
                        freshness,
                        context.installation(),
                        () -> services.source()
                                .render(RenderRequest.of(
                                        dependency, () -> capabilities(spec), context.installation(), freshness)),
                        services.waker(state))
                .orElse(null);
        Rendered rendered = result == null || !result.isAsFreshAs(freshness.listedSince()) ? null : result.rendered();
        if (rendered == null) {
            return false;
        }
        ApplicationStatus.ComparedTo compared = dependency.status().sync().comparedTo();
        boolean newest = rendered.digest().equals(dependency.metadata().annotation(Names.COMPARED_CONTENT))
                && compared != null
                && compared.destination().equals(spec.destination());
        if (!newest
                && !dependency.metadata().annotations().containsKey(Names.REFRESH)
                && state.nudge(dependency.key(), rendered.digest())) {
            services.home()
                    .kube()
                    .patch(
                            ApiType.APPLICATION,
                            dependency.key(),
                            KubeApi.PatchType.MERGE,
                            AppRequests.refresh(dependency, AppRequests.Refresh.NORMAL),
                            WriteOptions.by(StatusWriter.MANAGER));
            state.dependencies.remove(dependency.key());
        }
        return newest;
    }

    private Capabilities capabilities(ApplicationSpec spec) {
        Cluster cluster = Clusters.of(context.installation()).resolve(spec.destination());
        return services.destinations()
                .of(cluster, context.installation())
                .link()
                .kube()
                .discovery()
                .capabilities();
    }

    private Optional<StoredObject> find(ObjectName name) {
        return services.home().applications().find(name);
    }

    private String disclose(ObjectName name) {
        boolean known = names.contains(name)
                || find(name)
                        .filter(stored -> stored.as(Application.class)
                                .spec()
                                .projectName()
                                .equals(context.app().spec().projectName()))
                        .isPresent();
        return known ? name.name() : "(an Application of another project)";
    }

    private static String listed(List<ObjectName> names) {
        return names.stream().map(ObjectName::name).collect(Collectors.joining(", "));
    }
}
