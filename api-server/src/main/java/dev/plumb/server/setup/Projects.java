package dev.plumb.server.setup;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.cluster.Cluster;
import dev.plumb.api.cluster.Clusters;
import dev.plumb.api.config.Home;
import dev.plumb.api.config.Installation;
import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.AppProject;
import dev.plumb.api.model.Destination;
import dev.plumb.api.model.ObjectMeta;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.project.DefaultProject;
import dev.plumb.api.project.ProjectRules;
import dev.plumb.api.project.ProjectValidation;
import dev.plumb.api.project.SyncWindows;
import dev.plumb.api.repository.Repositories;
import dev.plumb.server.auth.LocalTokens;
import dev.plumb.server.call.Audit;
import dev.plumb.server.call.Call;
import dev.plumb.server.call.Listing;
import dev.plumb.server.rbac.Permission;
import dev.plumb.server.rbac.Permissions;
import dev.plumb.server.store.HomeWriter;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** AppProjects and the tokens of their roles. */
public final class Projects {
    private static final ApiType TYPE = ApiType.APP_PROJECT;

    private final Home home;
    private final Permissions permissions;
    private final HomeWriter writer;
    private final Audit audit;

    public Projects(Home home, Permissions permissions) {
        this.home = home;
        this.permissions = permissions;
        this.writer = new HomeWriter(home);
        this.audit = new Audit(home.kube());
    }

    public ObjectNode list(Call call) {
        return Listing.of(home.installation().projects().stream()
                .filter(project -> permissions.allows(call.caller(), Permission.onProject("get", project.name())))
                .map(Binder::write));
    }

    public ObjectNode get(Call call) {
        return shown(stored(call, "get", call.required("name")));
    }

    /** The project, its global projects, and the repositories and clusters that belong to it. */
    public ObjectNode detailed(Call call) {
        ObjectNode reply = Json.object().set("project", get(call));
        Installation installation = home.installation();
        String name = call.text("name");
        reply.set(
                "globalProjects",
                Binder.tree(ProjectRules.of(installation, name).globalProjects()));
        Repositories.of(installation).all().stream()
                .filter(repository -> repository.project().equals(name))
                .forEach(repository -> reply.withArrayProperty("repositories")
                        .add(RepositoryJson.shown(repository, Repositories.Kind.REPOSITORY)));
        Clusters.of(installation).all().stream()
                .filter(cluster -> cluster.project().equals(name))
                .forEach(cluster -> reply.withArrayProperty("clusters").add(ClusterJson.shown(cluster)));
        return reply;
    }

    public ObjectNode events(Call call) {
        ObjectMeta project = ObjectMeta.of(stored(call, "get", call.required("name")));
        return Audit.events(home.kube(), project.namespace(), project.uid());
    }

    /** The windows that are active now. */
    public ObjectNode syncWindows(Call call) {
        String name = ObjectName.of(stored(call, "get", call.required("name"))).name();
        return Json.object()
                .set(
                        "windows",
                        Binder.tree(SyncWindows.of(ProjectRules.of(home.installation(), name))
                                .active(Instant.now())));
    }

    /** Takes project and upsert. */
    public ObjectNode create(Call call) {
        String name = call.required("project", "metadata", "name");
        permissions.require(call.caller(), Permission.onProject("create", name));
        return HomeWriter.retrying(() -> {
            Optional<ObjectNode> stored = home.kube().get(TYPE, writer.name(name));
            ObjectNode next =
                    submittedOver(stored.orElseGet(() -> TYPE.newObject(writer.name(name))), call.object("project"));
            if (stored.isEmpty()) {
                return recorded(call, "ResourceCreated", "created project", writer.create(TYPE, next));
            }
            if (AppProject.of(stored.get()).spec().equals(AppProject.of(next).spec()) && !call.flag("upsert", false)) {
                return shown(stored.get());
            }
            if (!call.flag("upsert", false)) {
                throw Call.invalid("existing project spec is different, use upsert flag to force update", "");
            }
            return replace(call, stored.get(), next);
        });
    }

    /** Takes project. If that has a resourceVersion, a stale one is a conflict. */
    public ObjectNode update(Call call) {
        String name = call.required("project", "metadata", "name");
        if (!call.text("name").isEmpty() && !call.text("name").equals(name)) {
            throw Call.invalid(
                    "the path names " + call.text("name") + " but the body " + name, "A project cannot be renamed.");
        }
        return HomeWriter.retrying(() -> {
            ObjectNode stored = stored(call, "update", name);
            String version = call.text("project", "metadata", "resourceVersion");
            if (!version.isEmpty() && !version.equals(ObjectMeta.of(stored).resourceVersion())) {
                throw new ProblemException(
                        Reason.CONFLICT, "project " + name + " has changed since it was read", "Read it again.");
            }
            return replace(call, stored, submittedOver(stored, call.object("project")));
        });
    }

    public ObjectNode delete(Call call) {
        ObjectMeta project = ObjectMeta.of(stored(call, "delete", call.required("name")));
        if (project.name().equals(DefaultProject.NAME)) {
            throw Call.invalid("name 'default' is reserved and cannot be deleted", "");
        }
        long users = home.applications().all().stream()
                .filter(app -> Json.text(app.tree(), "spec", "project").equals(project.name()))
                .count();
        if (users > 0) {
            throw Call.invalid("project is referenced by " + users + " applications", "Delete or move them first.");
        }
        writer.delete(TYPE, project);
        audit.record(call.caller(), "ResourceDeleted", "deleted project", TYPE, project);
        return Json.object();
    }

    /** Takes project, role, id and expiresIn. */
    public ObjectNode createToken(Call call) {
        AppProject.Token entry = LocalTokens.entry(call.text("id"), call.number("expiresIn"), Instant.now());
        String subject = "proj:" + call.required("project") + ":" + call.required("role");
        String token = LocalTokens.issue(home.installation(), subject, entry);
        editTokens(call, "created token " + entry.id(), tokens -> TokenLists.with(tokens, entry));
        return Json.object().put("token", token);
    }

    /** Takes project, role, and id or iat. */
    public ObjectNode deleteToken(Call call) {
        String id = call.text("id");
        long issued = call.number("iat");
        editTokens(
                call,
                "deleted token " + (id.isEmpty() ? Long.toString(issued) : id),
                tokens -> TokenLists.without(
                        tokens,
                        token -> id.isEmpty()
                                ? token.iat() == issued
                                : token.id().equals(id)));
        return Json.object();
    }

    private void editTokens(Call call, String what, UnaryOperator<List<AppProject.Token>> change) {
        String name = call.required("project");
        HomeWriter.retrying(() -> {
            Optional<ObjectNode> found = home.kube().get(TYPE, writer.name(name));
            Optional<AppProject.Role> role = found.stream()
                    .flatMap(project -> AppProject.of(project).spec().roles().stream())
                    .filter(candidate -> candidate.name().equals(call.text("role")))
                    .findFirst();
            if (role.filter(known -> !Collections.disjoint(known.groups(), permissions.groupsOf(call.caller())))
                    .isEmpty()) {
                permissions.require(call.caller(), Permission.onProject("update", name));
            }
            ObjectNode stored = found.orElseThrow(() -> notFound(name));
            AppProject.Role wanted = role.orElseThrow(() -> new ProblemException(
                    Reason.NOT_FOUND, "project " + name + " has no role " + call.text("role"), "Add the role first."));
            AppProject project = AppProject.of(stored);
            setTokens(
                    stored,
                    each -> each.equals(wanted)
                            ? change.apply(LocalTokens.ofRole(project, each))
                            : LocalTokens.ofRole(project, each));
            return recorded(call, "ResourceUpdated", what + " of role " + wanted.name(), writer.replace(TYPE, stored));
        });
    }

    /** Lists each role's tokens both in the role and in the status. */
    private static void setTokens(ObjectNode project, Function<AppProject.Role, List<AppProject.Token>> tokensOf) {
        ObjectNode byRole = Json.object();
        for (JsonNode node : Json.at(project, "spec", "roles")) {
            AppProject.Role role = Binder.read(node, AppProject.Role.class);
            List<AppProject.Token> tokens = tokensOf.apply(role);
            if (tokens.isEmpty()) {
                ((ObjectNode) node).remove("jwtTokens");
            } else {
                ((ObjectNode) node).set("jwtTokens", Binder.tree(tokens));
                byRole.set(role.name(), Binder.write(new AppProject.Tokens(tokens)));
            }
        }
        Json.objectAt(project, "status").set("jwtTokensByRole", byRole);
    }

    private static ObjectNode submittedOver(ObjectNode stored, ObjectNode submitted) {
        ObjectNode next =
                stored.deepCopy().set("spec", Json.objectAt(submitted, "spec").deepCopy());
        for (String key : List.of("labels", "annotations", "finalizers")) {
            if (submitted.path("metadata").hasNonNull(key)) {
                Json.objectAt(next, "metadata").set(key, Json.at(submitted, "metadata", key));
            }
        }
        ProjectValidation.require(AppProject.of(next));
        AppProject before = AppProject.of(stored);
        // A role that exists keeps the tokens it has, so that an older copy of the project revives none that was
        // revoked.
        setTokens(
                next,
                role -> LocalTokens.ofRole(
                        before,
                        before.spec().roles().stream()
                                .filter(known -> known.name().equals(role.name()))
                                .findFirst()
                                .orElse(role)));
        return next;
    }

    /** Changing what a project may reach takes the right to update the clusters and repositories concerned. */
    private ObjectNode replace(Call call, ObjectNode stored, ObjectNode next) {
        AppProject.Spec before = AppProject.of(stored).spec();
        AppProject.Spec after = AppProject.of(next).spec();
        permissions.require(
                call.caller(),
                Permission.onProject("update", ObjectName.of(stored).name()));
        boolean sameKinds = kindLists(before).equals(kindLists(after));
        Stream.concat(
                        changed(before.destinations(), after.destinations()),
                        sameKinds ? Stream.empty() : after.destinations().stream())
                .flatMap(this::clustersOf)
                .forEach(cluster -> permissions.require(
                        call.caller(), Permission.scoped(Permission.CLUSTERS, "update", "", cluster)));
        changed(before.sourceRepos(), after.sourceRepos())
                .forEach(url -> permissions.require(
                        call.caller(), Permission.scoped(Permission.REPOSITORIES, "update", "", url)));
        return recorded(call, "ResourceUpdated", "updated project", writer.replace(TYPE, next));
    }

    /** An entry admits a cluster by its server or by its name, so both count. */
    private Stream<String> clustersOf(Destination entry) {
        List<String> named = Clusters.of(home.installation()).byName(entry.name()).stream()
                .map(Cluster::server)
                .toList();
        return Stream.concat(
                Stream.of(entry.server()).filter(server -> !server.isEmpty()),
                entry.name().isEmpty() ? Stream.empty() : named.isEmpty() ? Stream.of(entry.name()) : named.stream());
    }

    private static List<?> kindLists(AppProject.Spec spec) {
        return Arrays.asList(
                spec.clusterResourceWhitelist(),
                spec.clusterResourceBlacklist(),
                spec.namespaceResourceWhitelist(),
                spec.namespaceResourceBlacklist());
    }

    private static <T> Stream<T> changed(List<T> before, List<T> after) {
        return Stream.concat(before.stream(), after.stream())
                .filter(entry -> before.contains(entry) != after.contains(entry));
    }

    private ObjectNode stored(Call call, String action, String name) {
        permissions.require(call.caller(), Permission.onProject(action, name));
        return home.kube().get(TYPE, writer.name(name)).orElseThrow(() -> notFound(name));
    }

    private ObjectNode recorded(Call call, String reason, String what, ObjectNode written) {
        audit.record(call.caller(), reason, what, TYPE, ObjectMeta.of(written));
        return shown(written);
    }

    private static ObjectNode shown(ObjectNode project) {
        Json.objectAt(project, "metadata").remove("managedFields");
        return project;
    }

    private static ProblemException notFound(String name) {
        return new ProblemException(Reason.NOT_FOUND, "appprojects.argoproj.io \"" + name + "\" not found", "");
    }
}
