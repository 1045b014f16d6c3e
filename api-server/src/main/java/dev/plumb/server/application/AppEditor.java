package dev.plumb.server.application;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.cluster.Clusters;
import dev.plumb.api.cluster.KubeApi;
import dev.plumb.api.cluster.KubeException;
import dev.plumb.api.config.Installation;
import dev.plumb.api.inspect.Inspector;
import dev.plumb.api.json.Json;
import dev.plumb.api.json.MergePatch;
import dev.plumb.api.model.Application;
import dev.plumb.api.model.ApplicationSpec;
import dev.plumb.api.model.Condition;
import dev.plumb.api.model.Destination;
import dev.plumb.api.model.GroupKind;
import dev.plumb.api.model.ObjectMeta;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.project.ProjectRules;
import dev.plumb.api.request.AppWriter;
import dev.plumb.api.request.Cascade;
import dev.plumb.api.source.Freshness;
import dev.plumb.server.call.Audit;
import dev.plumb.server.call.Call;
import dev.plumb.server.rbac.Caller;
import dev.plumb.server.store.HomeWriter;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Creates, changes and deletes Applications. A change is authorised against the stored object and the submitted one. */
public final class AppEditor {
    private final AppGuard guard;
    private final KubeApi kube;
    private final Inspector inspector;
    private final Audit audit;

    public AppEditor(AppGuard guard, KubeApi kube, Inspector inspector) {
        this.guard = guard;
        this.kube = kube;
        this.inspector = inspector;
        this.audit = new Audit(kube);
    }

    /** Takes application, upsert and validate. */
    public ObjectNode create(Call call) {
        ObjectName name = guard.shelf()
                .name(
                        call.text("application", "metadata", "namespace"),
                        call.required("application", "metadata", "name"));
        ObjectNode submitted = withProject(Submission.fresh(ApiType.APPLICATION, name, call.object("application")));
        guard.shelf().require(call.caller(), "create", submitted);
        validate(call, Application.of(submitted));
        return HomeWriter.retrying(() -> {
            Optional<ObjectNode> stored = guard.shelf().read(name);
            if (stored.isEmpty()) {
                return recorded(
                        call,
                        "ResourceCreated",
                        "created application",
                        kube.create(ApiType.APPLICATION, submitted, HomeWriter.OPTIONS));
            }
            if (Submission.repeats(stored.get(), submitted, ApplicationSpec.class)) {
                // Whoever may only create learns nothing beyond what they sent.
                return guard.allows(call.caller(), "get", Application.of(submitted))
                        ? Shelf.masked(stored.get())
                        : submitted;
            }
            if (!call.flag("upsert", false)) {
                throw Submission.differs("application");
            }
            return replace(call, stored.get(), Submission.merged(stored.get(), submitted));
        });
    }

    /** Takes application and validate. With conditional, a stale resourceVersion is a conflict. */
    public ObjectNode update(Call call) {
        ObjectNode submitted = call.object("application");
        ObjectMeta metadata = ObjectMeta.of(submitted);
        if (!call.text("name").isEmpty()
                && !metadata.name().isEmpty()
                && !metadata.name().equals(call.text("name"))) {
            throw Call.invalid(
                    "the path names " + call.text("name") + " but the body " + metadata.name(),
                    "An Application cannot be renamed.");
        }
        ObjectNode request =
                call.request().deepCopy().put("name", metadata.name().isEmpty() ? call.text("name") : metadata.name());
        if (!metadata.namespace().isEmpty()) {
            request.put("appNamespace", metadata.namespace());
        }
        return edit(
                new Call(call.caller(), request),
                call.flag("conditional", false) ? metadata.resourceVersion() : "",
                stored -> submitted);
    }

    /** Takes name, spec and validate. */
    public JsonNode updateSpec(Call call) {
        return edit(call, "", stored -> stored.deepCopy().set("spec", call.object("spec")))
                .path("spec");
    }

    /** Takes name, patch as text, and patchType json or merge. */
    public ObjectNode patch(Call call) {
        JsonNode patch = Json.parse(call.required("patch"));
        return switch (call.text("patchType")) {
            case "merge" ->
                edit(call, Json.text(patch, "metadata", "resourceVersion"), stored -> MergePatch.apply(stored, patch));
            case "", "json" -> edit(call, "", stored -> afterJsonPatch(stored, patch));
            default ->
                throw Call.invalid("patch type " + call.text("patchType") + " is not supported", "Use json or merge.");
        };
    }

    /** Takes name, cascade and propagationPolicy. */
    public ObjectNode delete(Call call) {
        ObjectNode stored = guard.stored(call, "delete");
        boolean cascades = call.flag("cascade", true);
        if (!cascades && !call.text("propagationPolicy").isEmpty()) {
            throw Call.invalid("cannot set propagation policy when cascading is disabled", "Leave one of them out.");
        }
        Cascade cascade = cascades ? Cascade.withPolicy(call.text("propagationPolicy")) : Cascade.NONE;
        guard.shelf().expectDeletion();
        new AppWriter(kube, HomeWriter.OPTIONS)
                .delete(ObjectName.of(stored), cascade, app -> guard.require(call.caller(), "delete", app));
        audit.record(
                call.caller(),
                "ResourceDeleted",
                "deleted application" + (cascades ? "" : " and kept its resources"),
                ApiType.APPLICATION,
                ObjectMeta.of(stored));

        return Json.object();
    }

    // The cluster works out the result, which is then checked like any other submitted object.
    private ObjectNode afterJsonPatch(ObjectNode stored, JsonNode patch) {
        Patches.requireBlind(GroupKind.APPLICATION, patch);
        try {
            return kube.patch(
                    ApiType.APPLICATION,
                    ObjectName.of(stored),
                    KubeApi.PatchType.JSON,
                    patch,
                    HomeWriter.OPTIONS.asDryRun());
        } catch (KubeException e) {
            throw Patches.refused(e, stored);
        }
    }

    private ObjectNode edit(Call call, String expectedVersion, UnaryOperator<ObjectNode> change) {
        AtomicReference<@Nullable ApplicationSpec> validated = new AtomicReference<>();
        return HomeWriter.retrying(() -> {
            ObjectNode stored = guard.stored(call, "update");
            if (!expectedVersion.isEmpty()
                    && !expectedVersion.equals(ObjectMeta.of(stored).resourceVersion())) {
                throw new ProblemException(
                        Reason.CONFLICT,
                        "Application " + call.text("name") + " has changed since it was read",
                        "Read it again.");
            }
            ObjectNode next = withProject(Submission.over(stored, change.apply(stored)));
            authorise(call.caller(), stored, next);
            Application wanted = Application.of(next);
            // An Application whose repository is broken must still take a label, or an approval.
            if (!wanted.spec().equals(Application.of(stored).spec())
                    && !wanted.spec().equals(validated.get())) {
                validate(call, wanted);
                validated.set(wanted.spec());
            }
            return replace(call, stored, next);
        });
    }

    private ObjectNode replace(Call call, ObjectNode stored, ObjectNode next) {
        authorise(call.caller(), stored, next);
        return recorded(
                call,
                "ResourceUpdated",
                "updated application",
                kube.replace(ApiType.APPLICATION, next, HomeWriter.OPTIONS));
    }

    private void authorise(Caller caller, ObjectNode stored, ObjectNode next) {
        guard.shelf().require(caller, "update", stored);
        guard.shelf().require(caller, "update", next);
        if (!guard.shelf().projectOf(stored).equals(guard.shelf().projectOf(next))) {
            guard.shelf().require(caller, "create", next);
        }
    }

    private ObjectNode recorded(Call call, String reason, String what, ObjectNode written) {
        audit.record(call.caller(), reason, what, ApiType.APPLICATION, ObjectMeta.of(written));
        return guard.shelf().written(written);
    }

    private ObjectNode withProject(ObjectNode app) {
        Json.objectAt(app, "spec").put("project", guard.shelf().projectOf(app));
        return app;
    }

    /** The project's rules always count. Unless validate is false, the sources must also render. */
    private void validate(Call call, Application app) {
        boolean renders = call.flag("validate", true);
        try {
            checkRules(guard.installation(), app);
            if (renders) {
                inspector
                        .manifests(app, new Inspector.Wanted(List.of(), Freshness.since(Instant.now())))
                        .conditions()
                        .stream()
                        .filter(Condition::isError)
                        .findFirst()
                        .ifPresent(error -> {
                            throw Call.invalid(error.message(), "");
                        });
            }
        } catch (ProblemException e) {
            throw Call.invalid(
                    "application spec for " + app.name() + " is invalid: "
                            + e.problem().message(),
                    e.problem().remedy());
        }
    }

    private static void checkRules(Installation installation, Application app) {
        if (!ProjectRules.watchesNamespace(installation, app.metadata().namespace())) {
            throw Call.invalid(
                    "namespace " + app.metadata().namespace() + " is not watched",
                    "List it in application.namespaces in argocd-cmd-params-cm.");
        }
        if (app.spec().allSources().isEmpty() && app.spec().sourceHydrator() == null) {
            throw Call.invalid("it has no source", "Set spec.source or spec.sources.");
        }
        ProjectRules rules = ProjectRules.of(installation, app.spec().projectName());
        Destination destination = app.spec().destination();
        rules.checkApplicationNamespace(app.key())
                .or(() -> app.spec().allSources().stream()
                        .flatMap(source -> rules.checkSource(source.repoURL()).stream())
                        .findFirst())
                .or(() -> rules.checkDestination(Clusters.of(installation).resolve(destination), destination))
                .ifPresent(problem -> {
                    throw new ProblemException(problem);
                });
    }
}
