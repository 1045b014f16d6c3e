package dev.plumb.server.application;

import dev.plumb.api.inspect.Inspection;
import dev.plumb.api.inspect.Inspector;
import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.json.MergePatch;
import dev.plumb.api.model.Application;
import dev.plumb.api.model.ApplicationStatus;
import dev.plumb.api.model.Condition;
import dev.plumb.api.model.GroupKind;
import dev.plumb.api.model.ResourceKey;
import dev.plumb.api.model.Source;
import dev.plumb.api.model.SyncStatus;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.request.AppRequests;
import dev.plumb.api.secret.Redactor;
import dev.plumb.api.source.Capabilities;
import dev.plumb.api.source.Freshness;
import dev.plumb.api.text.Digests;
import dev.plumb.server.call.Call;
import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** What an Application should deploy, and how that differs from what is live. Secret values are masked. */
public final class AppContent {
    private final AppGuard guard;
    private final Inspector inspector;

    public AppContent(AppGuard guard, Inspector inspector) {
        this.guard = guard;
        this.inspector = inspector;
    }

    /** Takes name, and revision or revisions with sourcePositions. Each manifest is a JSON text. */
    public ObjectNode manifests(Call call) {
        Application app = guard.application(call, "get");
        List<String> revisions = AppRequests.revisions(
                app, call.text("revision"), call.list("revisions"), call.numbers("sourcePositions"));
        Instant now = Instant.now();
        Inspector.Manifests found = inspector.manifests(
                app,
                new Inspector.Wanted(
                        revisions, call.flag("noCache", false) ? Freshness.hard(now) : Freshness.since(now)));
        requireNoError(found.conditions());
        ObjectNode reply = manifestList(found.objects().stream())
                .put("namespace", app.spec().destination().namespace())
                .put("server", app.spec().destination().server());
        reply.set("revisions", Binder.tree(found.revisions()));
        found.revisions().stream().findFirst().ifPresent(revision -> reply.put("revision", revision));
        found.sourceTypes().stream().findFirst().ifPresent(type -> reply.put("sourceType", type));
        return reply;
    }

    /**
     * Renders files that the caller sends: parts holds the query, then the chunks of an archive. It takes override, since
     * those files can pull in whatever the project's credentials reach.
     */
    public ObjectNode manifestsOfUpload(Call call) {
        JsonNode parts = call.request().path("parts");
        Call query = new Call(
                call.caller(), Json.at(parts.path(0), "query") instanceof ObjectNode fields ? fields : Json.object());
        Application app = guard.application(query, "get");
        guard.require(call.caller(), "override", app);
        ByteArrayOutputStream received = new ByteArrayOutputStream();
        parts.forEach(part -> received.writeBytes(Base64.getDecoder().decode(Json.text(part, "chunk", "chunk"))));
        byte[] archive = received.toByteArray();
        if (archive.length == 0 || !Digests.sha256(archive).equals(query.text("checksum"))) {
            throw Call.invalid("the upload is empty or does not match its checksum", "Send it again.");
        }
        Inspector.Manifests found = inspector.manifestsOfArchive(app, archive);
        requireNoError(found.conditions());
        return manifestList(found.objects().stream());
    }

    /** What the destination offers to charts, for a render on the caller's own machine. */
    public Capabilities capabilities(Call call) {
        return inspector.capabilities(guard.application(call, "get")).get();
    }

    /** Compares now. Takes name, revisions (one per source, or none), hard, and manifests in place of the sources. */
    public Inspection compare(Call call) {
        Application app = guard.application(call, "get");
        if (!call.list("manifests").isEmpty()) {
            guard.require(call.caller(), "override", app);
        }
        List<String> revisions = Binder.readList(call.request().path("revisions"), String.class);
        if (!revisions.isEmpty() && revisions.size() != app.spec().allSources().size()) {
            throw Call.invalid(
                    "there are " + revisions.size() + " revisions for "
                            + app.spec().allSources().size() + " sources",
                    "Give one for each, or none.");
        }
        Instant now = Instant.now();
        Inspection found = compare(
                app,
                new Inspector.Wanted(
                        revisions,
                        call.flag("hard", false) ? Freshness.hard(now) : Freshness.since(now),
                        call.list("manifests")));
        ObjectNode status = Shelf.masked(Json.object().set("status", Binder.write(found.status())));
        return new Inspection(Binder.read(status.path("status"), ApplicationStatus.class), found.items());
    }

    /** Takes applicationName, and group, kind, namespace and name to choose resources. */
    public ObjectNode managedResources(Call call) {
        Inspection found = inspect(guard.application(call, "get"));
        if (found.items().isEmpty()) {
            requireNoError(found.status().conditions());
        }
        ObjectNode reply = Json.object();
        ArrayNode items = reply.putArray("items");
        found.items().stream()
                .filter(item -> !item.hook() && isChosen(call, item.key()))
                .map(AppContent::difference)
                .forEach(items::add);
        return reply;
    }

    /** What the cluster would store for each of targetManifests. It must be what the caller could sync anyway. */
    public ObjectNode serverSideDiff(Call call) {
        Application app = guard.application(call, "get");
        List<String> targets = call.list("targetManifests");
        Inspection found = inspect(app);
        if (!areAllDesired(targets, found)) {
            guard.require(call.caller(), "override", app);
            found = compare(app, new Inspector.Wanted(List.of(), Freshness.ANY, targets));
        }
        Set<ResourceKey> asked = targets.stream()
                .map(text -> ResourceKey.of(Json.parseObject(text)))
                .collect(Collectors.toSet());
        call.request().path("liveResources").forEach(live -> asked.add(Binder.read(live, ResourceKey.class)));
        List<Inspection.Item> chosen = found.items().stream()
                .filter(item -> !item.hook() && asked.stream().anyMatch(key -> key.selects(item.key())))
                .toList();
        ObjectNode reply = Json.object().put("modified", chosen.stream().anyMatch(Inspection.Item::modified));
        ArrayNode items = reply.putArray("items");
        chosen.forEach(item ->
                items.add(identity(item).put("liveState", text(item.before())).put("targetState", text(item.after()))));
        return reply;
    }

    static ObjectNode manifestList(Stream<ObjectNode> objects) {
        ObjectNode reply = Json.object();
        objects.map(Redactor::mask).map(Json::compact).forEach(reply.putArray("manifests")::add);
        return reply;
    }

    /** Compares at the revisions that the status speaks of, so that the two agree. */
    private Inspection inspect(Application app) {
        ApplicationStatus.Sync sync = app.status().sync();
        List<Source> sources = app.spec().allSources();
        boolean current = sync.comparedTo() != null
                && Source.inForce(sync.comparedTo().source(), sync.comparedTo().sources())
                        .equals(sources)
                && sync.status() != SyncStatus.UNKNOWN
                && sync.allRevisions().size() == sources.size();
        return compare(app, new Inspector.Wanted(current ? sync.allRevisions() : List.of(), Freshness.ANY));
    }

    private Inspection compare(Application app, Inspector.Wanted wanted) {
        Inspection found = inspector.compare(app, wanted);
        return new Inspection(
                found.status(), found.items().stream().map(AppContent::shown).toList());
    }

    // An Application that another one deploys may hold Secrets among the local manifests of its last sync.
    private static Inspection.Item shown(Inspection.Item item) {
        return item.key().is(GroupKind.APPLICATION)
                ? new Inspection.Item(
                        item.key(),
                        item.hook(),
                        item.modified(),
                        item.target(),
                        masked(item.live()),
                        masked(item.before()),
                        masked(item.after()),
                        item.note())
                : item;
    }

    private static @Nullable ObjectNode masked(@Nullable ObjectNode app) {
        return app == null ? null : Shelf.withManifestsMasked(app.deepCopy());
    }

    private static boolean areAllDesired(List<String> targets, Inspection found) {
        Map<ResourceKey, JsonNode> desired = new HashMap<>();
        found.items().stream()
                .filter(item -> item.target() != null)
                .forEach(item -> desired.put(item.key(), item.target()));
        return targets.stream()
                .map(Json::parseObject)
                .allMatch(target ->
                        Json.same(target, desired.getOrDefault(ResourceKey.of(target), MissingNode.getInstance())));
    }

    // Clients compare the last two, or compare the target with the first by its last-applied annotation.
    private static ObjectNode difference(Inspection.Item item) {
        ObjectNode live = item.live() == null ? null : Shelf.masked(item.live().deepCopy());
        ObjectNode predicted = live == null || item.before() == null || item.after() == null
                ? item.after()
                : MergePatch.apply(live, MergePatch.between(item.before(), item.after()));
        return identity(item)
                .put("note", item.note())
                .put("targetState", text(item.target()))
                .put("liveState", text(item.live()))
                .put("normalizedLiveState", text(live))
                .put("predictedLiveState", text(item.modified() ? predicted : live))
                .put("resourceVersion", live == null ? "" : Json.text(live, "metadata", "resourceVersion"));
    }

    private static ObjectNode identity(Inspection.Item item) {
        return Binder.write(item.key()).put("modified", item.modified());
    }

    private static boolean isChosen(Call call, ResourceKey key) {
        return Map.of("group", key.group(), "kind", key.kind(), "namespace", key.namespace(), "name", key.name())
                .entrySet()
                .stream()
                .allMatch(part -> call.text(part.getKey()).isEmpty()
                        || call.text(part.getKey()).equals(part.getValue()));
    }

    private static String text(@Nullable ObjectNode object) {
        return object == null ? "null" : Json.compact(object);
    }

    // An empty list would say that there is nothing to deploy.
    private static void requireNoError(List<Condition> conditions) {
        for (Condition condition : conditions) {
            if (condition.isError()) {
                throw new ProblemException(Reason.FAILED_PRECONDITION, condition.message(), "");
            }
        }
    }
}
