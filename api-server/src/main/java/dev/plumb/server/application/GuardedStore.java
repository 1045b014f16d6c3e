package dev.plumb.server.application;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.cluster.ObjectStore;
import dev.plumb.api.cluster.StoredObject;
import dev.plumb.api.config.Home;
import dev.plumb.api.json.Field;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.ObjectMeta;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.project.ProjectRules;
import dev.plumb.api.project.SetNamespaces;
import dev.plumb.api.request.AppWriter;
import dev.plumb.api.request.GateEdit;
import dev.plumb.api.request.SpecWriter;
import dev.plumb.api.request.Submission;
import dev.plumb.api.secret.Redactor;
import dev.plumb.api.text.LabelSelector;
import dev.plumb.server.auth.Jwt;
import dev.plumb.server.call.Audit;
import dev.plumb.server.call.Call;
import dev.plumb.server.call.Feed;
import dev.plumb.server.call.Listing;
import dev.plumb.server.rbac.Caller;
import dev.plumb.server.rbac.Permission;
import dev.plumb.server.rbac.Permissions;
import dev.plumb.server.store.HomeWriter;
import java.time.Duration;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The Applications, or the ApplicationSets, as callers may see them. */
final class GuardedStore {
    /** What a list needs of an object. The masked copy is null where the object holds nothing to hide or drop. */
    private record Summary(
            Permission toSee,
            List<String> repoUrls,
            @Nullable StoredObject masked) {}

    /** How a request names one object or a namespace. Argo CD's messages spell these fields in several ways. */
    private record Naming(
            String applicationName, String name, String appNamespace, String appsetNamespace, String appSetNamespace) {
        String namespace() {
            return Stream.of(appNamespace, appsetNamespace, appSetNamespace)
                    .filter(namespace -> !namespace.isEmpty())
                    .findFirst()
                    .orElse("");
        }
    }

    /** What a list or a watch selects. Clients send either projects or project. */
    private record Filter(
            String name,
            List<String> projects,
            List<String> project,
            String selector,
            String repo,
            String resourceVersion) {}

    private record Page(
            long limit, @Field(name = "continue") String after) {}

    private static final List<JsonPointer> LOCAL_MANIFESTS = List.of(
            JsonPointer.compile("/operation/sync/manifests"),
            JsonPointer.compile("/status/operationState/operation/sync/manifests"));
    private static final Duration REMEMBERS_DELETION = Duration.ofSeconds(10);

    private final ApiType type;
    private final ObjectStore store;
    private final Home home;
    private final Permissions permissions;
    // Made when somebody lists and dropped with the version that they describe, so an unused server pays nothing.
    private final Map<StoredObject, Summary> summaries = Collections.synchronizedMap(new WeakHashMap<>());
    private final Journal journal;

    GuardedStore(ApiType type, ObjectStore store, Home home, Permissions permissions) {
        this.type = type;
        this.store = store;
        this.journal = new Journal(store);
        this.home = home;
        this.permissions = permissions;
    }

    /** The object with the Secret values of a sync of local manifests hidden. Changes the tree that it is given. */
    static ObjectNode masked(ObjectNode object) {
        Json.objectAt(object, "metadata").remove("managedFields");
        return withManifestsMasked(object);
    }

    /** As {@link #masked}, but the field managers stay. */
    static ObjectNode withManifestsMasked(ObjectNode object) {
        for (JsonPointer pointer : LOCAL_MANIFESTS) {
            if (object.at(pointer) instanceof ArrayNode manifests) {
                for (int i = 0; i < manifests.size(); i++) {
                    manifests.set(i, maskedManifest(Json.text(manifests.path(i))));
                }
            }
        }
        return object;
    }

    ObjectStore store() {
        return store;
    }

    String projectOf(JsonNode object) {
        return Submission.projectOf(type, object);
    }

    /** The object that a call names, as name or namespace/name. */
    ObjectName nameIn(Call call) {
        Naming naming = call.as(Naming.class);
        String name = naming.applicationName().isEmpty() ? naming.name() : naming.applicationName();
        if (name.isEmpty()) {
            throw Call.invalid("the request has no name", "Add it.");
        }
        int slash = name.indexOf('/');
        return slash < 0 ? name(naming.namespace(), name) : name(name.substring(0, slash), name.substring(slash + 1));
    }

    private ObjectName name(String namespace, String name) {
        return new ObjectName(namespace.isEmpty() ? home.installation().namespace() : namespace, name);
    }

    private boolean isWatched(String namespace) {
        return type.equals(ApiType.APPLICATION)
                ? ProjectRules.watchesNamespace(home.installation(), namespace)
                : SetNamespaces.of(home.installation()).contains(namespace);
    }

    /** From the cluster and not the watch, which may lag behind another replica's write. */
    Optional<ObjectNode> read(ObjectName name) {
        return isWatched(name.namespace()) ? home.kube().get(type, name) : Optional.empty();
    }

    /** Takes in the reply to a write, and gives it back fit to be shown. */
    ObjectNode written(ObjectNode object) {
        store.offer(object.deepCopy());
        return shown(object);
    }

    /** Changes the tree that it is given. */
    ObjectNode shown(ObjectNode object) {
        var unused = dropUnreadable(object);
        return masked(object);
    }

    private boolean dropUnreadable(ObjectNode object) {
        return type.equals(ApiType.APPLICATION) && StatusLists.dropUnreadable(object);
    }

    /** Writes for a caller, who must pass {@link #requireUpdate}. */
    SpecWriter writer(Caller caller, Consumer<ObjectNode> validation) {
        return new SpecWriter(
                new AppWriter(home.kube(), HomeWriter.OPTIONS),
                type,
                validation,
                (stored, next) -> requireUpdate(caller, stored, next));
    }

    /** The caller must be allowed to update both versions, and to override a gate that the change weakens. */
    void requireUpdate(Caller caller, ObjectNode stored, ObjectNode next) {
        require(caller, "update", stored);
        require(caller, "update", next);
        if (!projectOf(stored).equals(projectOf(next))) {
            require(caller, "create", next);
        }
        if (GateEdit.weakensApproval(type, stored, next)) {
            require(caller, "override", stored);
        }
    }

    /** Records who changed the object, if anybody did, and gives it back fit to be shown. */
    ObjectNode saved(Caller caller, SpecWriter.Saved saved) {
        if (saved.change() != SpecWriter.Change.UNCHANGED) {
            boolean created = saved.change() == SpecWriter.Change.CREATED;
            String what = (created ? "created " : "updated ")
                    + (type.equals(ApiType.APPLICATION) ? "application" : type.kind());
            new Audit(home.kube())
                    .record(
                            caller,
                            created ? "ResourceCreated" : "ResourceUpdated",
                            what,
                            type,
                            ObjectMeta.of(saved.object()));
        }
        return written(saved.object());
    }

    /** As {@link #saved}, but whoever may only create learns nothing from a repeat beyond what they sent. */
    ObjectNode created(Caller caller, ObjectNode sent, SpecWriter.Saved saved) {
        boolean hidden = saved.change() == SpecWriter.Change.UNCHANGED
                && !permissions.allows(caller, permission("get", projectOf(sent), ObjectName.of(sent)));
        return hidden ? sent : saved(caller, saved);
    }

    /** So that a client that deletes and then watches hears of it, even if the object is gone in between. */
    void expectDeletion() {
        var unused = journal.position();
    }

    Permission permission(String action, String project, ObjectName name) {
        String resource = type.equals(ApiType.APPLICATION) ? Permission.APPLICATIONS : Permission.APPLICATION_SETS;
        return Permission.on(
                resource, action, project, name, home.installation().namespace());
    }

    Permission toSee(StoredObject object) {
        return summary(object).toSee();
    }

    void require(Caller caller, String action, JsonNode object) {
        permissions.require(caller, permission(action, projectOf(object), ObjectName.of(object)));
    }

    StoredObject shown(StoredObject object) {
        return requireNonNullElse(summary(object).masked(), object);
    }

    Listing list(Call call) {
        Page page = call.as(Page.class);
        long limit = page.limit();
        if (limit < 0) {
            throw Call.invalid("limit is negative", "Leave it out for the whole list.");
        }
        long position = journal.position();
        List<StoredObject> all = store.all();
        Predicate<StoredObject> wanted = after(page.after()).and(selection(call, permissions.snapshot(call.caller())));
        List<StoredObject> found;
        // Once for the list: clients that took turns for each object would spend their time waking each other.
        synchronized (summaries) {
            found = all.stream().filter(wanted).map(this::shown).toList();
        }
        ObjectNode metadata = Json.object()
                .put(
                        "resourceVersion",
                        all.stream()
                                .map(object -> object.metadata().resourceVersion())
                                .reduce("0", (one, other) -> HomeWriter.isAtLeast(one, other) ? one : other));
        journal.listed(Json.text(metadata, "resourceVersion"), position);
        if (limit > 0 && limit < found.size()) {
            metadata.put(
                            "continue",
                            Jwt.encode(
                                    found.get((int) limit - 1).name().toString().getBytes(UTF_8)))
                    .put("remainingItemCount", found.size() - limit);
            found = found.subList(0, (int) limit);
        }
        return new Listing(metadata, found);
    }

    Feed watch(Call call) {
        Filter filter = call.as(Filter.class);
        String since = filter.name().isEmpty() ? filter.resourceVersion() : "";
        Supplier<List<StoredObject>> gone = () -> filter.name().isEmpty()
                ? since.isEmpty() ? List.of() : journal.deletedAfter(since)
                : journal.deletedWithin(REMEMBERS_DELETION, nameIn(call)).stream()
                        .toList();
        Predicate<Permission> allowed = permission -> permissions.allows(call.caller(), permission);
        var query = new ChangeFeed.Query(
                type.equals(ApiType.APPLICATION) ? "application" : "applicationSet",
                names(call),
                selection(call, allowed),
                object -> since.isEmpty() || journal.isNewerThan(since, object),
                gone);
        return new ChangeFeed(this, query, allowed, home::installation);
    }

    private Predicate<ObjectName> names(Call call) {
        Naming naming = call.as(Naming.class);
        String namespace = naming.namespace();
        return naming.name().isEmpty()
                ? candidate -> namespace.isEmpty() || candidate.namespace().equals(namespace)
                : nameIn(call)::equals;
    }

    private Predicate<StoredObject> selection(Call call, Predicate<Permission> allowed) {
        Predicate<ObjectName> names = names(call);
        Filter filter = call.as(Filter.class);
        LabelSelector labels = LabelSelector.parse(filter.selector());
        List<String> projects = (filter.projects().isEmpty() ? filter.project() : filter.projects())
                .stream().filter(project -> !project.isEmpty()).toList();
        String repo = filter.repo();
        return object -> names.test(object.name())
                && (labels.requirements().isEmpty()
                        || labels.matches(object.metadata().labels()))
                && (projects.isEmpty() || projects.contains(toSee(object).project()))
                && (repo.isEmpty() || summary(object).repoUrls().contains(repo))
                && allowed.test(toSee(object));
    }

    private static Predicate<StoredObject> after(String token) {
        if (token.isEmpty()) {
            return object -> true;
        }
        String[] last = token.matches("[\\w-]+") && token.length() % 4 != 1
                ? new String(Base64.getUrlDecoder().decode(token), UTF_8).split("/", -1)
                : new String[0];
        if (last.length != 2) {
            throw Call.invalid("continue is not a token of this server", "Use metadata.continue of the page before.");
        }
        ObjectName name = new ObjectName(last[0], last[1]);
        return object -> object.name().compareTo(name) > 0;
    }

    private Summary summary(StoredObject object) {
        Summary known = summaries.get(object);
        if (known == null) {
            ObjectNode tree = object.tree();
            JsonNode spec = tree.path("spec");
            boolean altered = dropUnreadable(tree)
                    || LOCAL_MANIFESTS.stream()
                            .anyMatch(pointer -> !tree.at(pointer).isEmpty());
            known = new Summary(
                    permission("get", projectOf(tree), object.name()),
                    (spec.path("sources").isEmpty()
                                    ? Stream.of(spec.path("source"))
                                    : spec.path("sources").valueStream())
                            .map(source -> Json.text(source, "repoURL"))
                            .toList(),
                    altered ? StoredObject.of(masked(tree)) : null);
            summaries.put(object, known);
        }
        return known;
    }

    private static String maskedManifest(String text) {
        try {
            return Json.compact(Redactor.mask(Json.parseObject(text)));
        } catch (ProblemException unreadable) {
            return "{}";
        }
    }
}
