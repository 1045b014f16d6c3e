package dev.plumb.server.application;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.cluster.DeleteOptions;
import dev.plumb.api.config.Home;
import dev.plumb.api.inspect.ResourceTree;
import dev.plumb.api.inspect.SetExpander;
import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.ApplicationSet;
import dev.plumb.api.model.ApplicationStatus;
import dev.plumb.api.model.ObjectMeta;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.model.ResourceKey;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.request.AppWriter;
import dev.plumb.api.source.Freshness;
import dev.plumb.server.call.Audit;
import dev.plumb.server.call.Call;
import dev.plumb.server.call.Feed;
import dev.plumb.server.call.Listing;
import dev.plumb.server.rbac.Caller;
import dev.plumb.server.rbac.Permissions;
import dev.plumb.server.store.HomeWriter;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** ApplicationSets. Each belongs to the project that its template names, which is why that may not be a parameter. */
public final class ApplicationSets {
    private final Home home;
    private final Permissions permissions;
    private final SetExpander expander;
    private final Shelf shelf;
    private final Audit audit;

    public ApplicationSets(Home home, Permissions permissions, SetExpander expander) {
        this.home = home;
        this.permissions = permissions;
        this.expander = expander;
        this.shelf = new Shelf(ApiType.APPLICATION_SET, home.applicationSets(), home, permissions);
        this.audit = new Audit(home.kube());
    }

    /** Takes projects, selector, limit and continue. */
    public Listing list(Call call) {
        return shelf.list(call);
    }

    /** Each message has a type and an applicationSet. */
    public Feed watch(Call call) {
        return shelf.watch(call);
    }

    public ObjectNode get(Call call) {
        return Shelf.masked(stored(call, "get"));
    }

    /** Takes applicationset, upsert and dryRun. A dry run lists the Applications in its status. */
    public ObjectNode create(Call call) {
        ObjectNode submitted = checked(call, "applicationset");
        if (call.flag("dryRun", false)) {
            ArrayNode resources = Json.objectAt(submitted, "status").putArray("resources");
            expand(submitted)
                    .forEach(app -> resources.add(
                            Binder.write(ResourceKey.of(app)).put("version", ApiType.APPLICATION.version())));
            return submitted;
        }
        return HomeWriter.retrying(() -> {
            Optional<ObjectNode> stored = shelf.read(ObjectName.of(submitted));
            if (stored.isEmpty()) {
                return recorded(
                        call,
                        "ResourceCreated",
                        "created ApplicationSet",
                        home.kube().create(ApiType.APPLICATION_SET, submitted, HomeWriter.OPTIONS));
            }
            if (Submission.repeats(stored.get(), submitted, ApplicationSet.Spec.class)) {
                return permissions.allows(
                                call.caller(),
                                shelf.permission("get", shelf.projectOf(submitted), ObjectName.of(submitted)))
                        ? Shelf.masked(stored.get())
                        : submitted;
            }
            if (!call.flag("upsert", false)) {
                throw Submission.differs("ApplicationSet");
            }
            shelf.require(call.caller(), "update", stored.get());
            shelf.require(call.caller(), "update", submitted);
            ObjectNode next = Submission.merged(stored.get(), submitted);
            // The controller's finalizer orders the deletion of a rollout, and no file that people keep lists it.
            Json.objectAt(next, "metadata")
                    .set(
                            "finalizers",
                            Binder.tree(Stream.of(stored.get(), submitted)
                                    .flatMap(set -> ObjectMeta.of(set).finalizers().stream())
                                    .distinct()
                                    .toList()));
            return recorded(
                    call,
                    "ResourceUpdated",
                    "updated ApplicationSet",
                    home.kube().replace(ApiType.APPLICATION_SET, next, HomeWriter.OPTIONS));
        });
    }

    /** The Applications that applicationSet would make. It takes the permission to create that set. */
    public ObjectNode generate(Call call) {
        ObjectNode reply = Json.object();
        reply.putArray("applications").addAll(expand(checked(call, "applicationSet")));
        return reply;
    }

    public ObjectNode delete(Call call) {
        return HomeWriter.retrying(() -> {
            ObjectNode stored = stored(call, "delete");
            ObjectMeta set = ObjectMeta.of(stored);
            shelf.expectDeletion();
            home.kube()
                    .delete(
                            ApiType.APPLICATION_SET,
                            set.objectName(),
                            new DeleteOptions(set.uid(), set.resourceVersion(), DeleteOptions.Propagation.BACKGROUND));
            audit.record(call.caller(), "ResourceDeleted", "deleted ApplicationSet", ApiType.APPLICATION_SET, set);

            return Json.object();
        });
    }

    public ObjectNode confirmDeletion(Call call) {
        ObjectNode written = new AppWriter(home.kube(), HomeWriter.OPTIONS)
                .change(ApiType.APPLICATION_SET, ObjectName.of(stored(call, "update")), set -> {
                    shelf.require(call.caller(), "update", set);
                    return AppOperations.approval(call, ObjectMeta.of(set));
                });
        return recorded(call, "ResourceUpdated", "confirmed the waiting deletions", written);
    }

    public ObjectNode tree(Call call) {
        ApplicationSet set = ApplicationSet.of(stored(call, "get"));
        ApiType type = ApiType.APPLICATION_SET;
        var parent = new ResourceTree.Ref(
                type.group(),
                type.version(),
                type.kind(),
                set.metadata().namespace(),
                set.name(),
                set.metadata().uid());
        ObjectNode tree = Json.object();
        ArrayNode nodes = tree.putArray("nodes");
        for (ApplicationStatus.Resource member : set.status().resources()) {
            ObjectNode node = Binder.write(member).retain("group", "version", "kind", "namespace", "name", "health");
            nodes.add(node.set("parentRefs", Binder.tree(List.of(parent))));
        }
        return tree;
    }

    public ObjectNode events(Call call) {
        ObjectMeta set = ObjectMeta.of(stored(call, "get"));
        return Audit.events(home.kube(), set.namespace(), set.uid());
    }

    private ObjectNode stored(Call call, String action) {
        ObjectName name = shelf.nameIn(call);
        ObjectNode stored = shelf.read(name)
                .orElseThrow(() -> mayKnowOfAbsence(call.caller(), name)
                        ? new ProblemException(
                                Reason.NOT_FOUND, "applicationsets.argoproj.io \"" + name.name() + "\" not found", "")
                        : permissions.denial());
        shelf.require(call.caller(), action, stored);
        return stored;
    }

    // Whoever may create a set of this name could find out by trying, and the argocd command asks before it creates.
    private boolean mayKnowOfAbsence(Caller caller, ObjectName name) {
        return permissions.allows(caller, shelf.permission("get", "*", name))
                || home.installation().projects().stream()
                        .anyMatch(project ->
                                permissions.allows(caller, shelf.permission("create", project.name(), name)));
    }

    private ObjectNode checked(Call call, String field) {
        ObjectName name =
                shelf.name(call.text(field, "metadata", "namespace"), call.required(field, "metadata", "name"));
        ObjectNode set = Submission.fresh(ApiType.APPLICATION_SET, name, call.object(field));
        Set<String> projects = new LinkedHashSet<>(List.of(shelf.projectOf(set)));
        collectProjects(Json.at(set, "spec", "generators"), projects);
        if (projects.stream().anyMatch(project -> project.contains("{{"))) {
            throw Call.invalid(
                    "the API does not take an ApplicationSet with a templated project",
                    "Name the project, or apply the set with kubectl.");
        }
        projects.forEach(project -> permissions.require(call.caller(), shelf.permission("create", project, name)));
        for (String project : projects) {
            if (home.installation().project(project).isEmpty()) {
                throw Call.invalid(
                        "ApplicationSet " + name.name() + " names the project " + project + ", which does not exist",
                        "Create it first.");
            }
        }
        if (!shelf.isWatched(name.namespace())) {
            throw Call.invalid(
                    "ApplicationSets are read only from namespace "
                            + home.installation().namespace(),
                    "Leave the namespace out.");
        }
        Json.objectAt(set, "spec", "template", "spec").put("project", shelf.projectOf(set));
        return set;
    }

    // A generator's own template overrides the set's, project included.
    private static void collectProjects(JsonNode node, Set<String> projects) {
        String project = Json.text(node, "template", "spec", "project");
        if (!project.isEmpty()) {
            projects.add(project);
        }
        node.forEach(child -> collectProjects(child, projects));
    }

    private List<ObjectNode> expand(ObjectNode set) {
        return expander.expand(ApplicationSet.of(set), home.installation(), Freshness.since(Instant.now()));
    }

    private ObjectNode recorded(Call call, String reason, String what, ObjectNode written) {
        audit.record(call.caller(), reason, what, ApiType.APPLICATION_SET, ObjectMeta.of(written));
        return shelf.written(written);
    }
}
