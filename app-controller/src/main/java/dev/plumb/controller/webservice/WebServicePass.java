package dev.plumb.controller.webservice;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.cluster.DeleteOptions;
import dev.plumb.api.cluster.KubeApi;
import dev.plumb.api.cluster.KubeApi.PatchType;
import dev.plumb.api.cluster.KubeException;
import dev.plumb.api.cluster.WriteOptions;
import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.ObjectMeta;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.model.WebService;
import dev.plumb.api.problem.Reason;
import dev.plumb.controller.webservice.Decision.Action;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One attempt to make a WebService's children and status right. Every write is conditional on what was read. */
final class WebServicePass {
    static final String FINALIZER = "webservice.labhub.io/cleanup";

    private final KubeApi kube;
    private final WriteOptions options;
    private final ObjectName name;
    private final Map<ChildKind, ObjectNode> children;
    private final ObjectNode actual;
    private final List<String> created = new ArrayList<>();
    private final List<String> repaired = new ArrayList<>();
    private final List<String> ownChanges = new ArrayList<>();
    private WebService service;

    /** The children are all objects that have a child's name, left-overs aside. */
    WebServicePass(KubeApi kube, WriteOptions options, WebService service, Map<ChildKind, ObjectNode> children) {
        this.kube = kube;
        this.options = options;
        this.service = service;
        this.name = service.metadata().objectName();
        this.children = children;
        this.actual = actual();
    }

    Decision converge() {
        List<String> finalizers = service.metadata().finalizers();
        if (!finalizers.contains(FINALIZER)) {
            setFinalizers(
                    Stream.concat(finalizers.stream(), Stream.of(FINALIZER)).toList());
            ownChanges.add("finalizer");
        }
        try {
            Stream.of(ChildKind.values()).forEach(this::keep);
        } catch (KubeException e) {
            if (e.reason() == Reason.FORBIDDEN || e.reason() == Reason.INVALID_INPUT) {
                report(Readiness.refused(service, e.problem()));
            }
            throw e;
        }
        Readiness readiness = Readiness.of(service, children);
        report(readiness);
        return decide(readiness);
    }

    /** Removes the children of a WebService that is being deleted, has that recorded, and then lets it go. */
    Decision cleanUp(Consumer<String> recorder) {
        List<String> finalizers = service.metadata().finalizers();
        if (!finalizers.contains(FINALIZER)) {
            return decision(
                    Action.REQUEUE, "it is being deleted, and waits for " + String.join(", ", finalizers), List.of());
        }
        // That finalizer is what kubectl delete --cascade=orphan leaves.
        List<ChildKind> doomed = finalizers.contains("orphan")
                ? List.of()
                : Stream.of(ChildKind.values())
                        .filter(kind -> own(kind).isPresent())
                        .toList();
        List<String> labels = doomed.stream().map(kind -> kind.label(name)).toList();
        String summary = verb("removed ", "would remove ") + (labels.isEmpty() ? "nothing" : String.join(", ", labels));
        if (!options.dryRun()) {
            doomed.forEach(kind -> own(kind).ifPresent(child -> remove(kube, kind, child)));
            recorder.accept(summary);
        }
        setFinalizers(finalizers.stream()
                .filter(finalizer -> !finalizer.equals(FINALIZER))
                .toList());
        return decision(Action.UPDATE, "it is being deleted: " + summary, labels);
    }

    static void remove(KubeApi kube, ChildKind kind, JsonNode child) {
        ObjectMeta meta = ObjectMeta.of(child);
        kube.delete(
                kind.type(),
                meta.objectName(),
                new DeleteOptions(meta.uid(), meta.resourceVersion(), DeleteOptions.Propagation.BACKGROUND));
    }

    private void keep(ChildKind kind) {
        if (!children.containsKey(kind)) {
            ObjectNode object = kind.object(service);
            children.put(kind, options.dryRun() ? object : kube.create(kind.type(), object, options));
            created.add(kind.label(name));
        } else {
            own(kind)
                    .filter(child -> !ObjectMeta.of(child).isBeingDeleted())
                    .ifPresent(child -> kind.repair(service, child).ifPresent(patch -> repair(kind, child, patch)));
        }
    }

    private void repair(ChildKind kind, ObjectNode child, ObjectNode patch) {
        ObjectNode after = kube.patch(
                kind.type(), kind.nameFor(name), PatchType.MERGE, conditional(patch, ObjectMeta.of(child)), options);
        // An admission webhook may put back what the patch takes away. Then nothing is wrong that could be repaired.
        if (!after.equals(child)) {
            children.put(kind, after);
            repaired.add(kind.label(name));
        }
    }

    private void report(Readiness readiness) {
        WebService.Status status = readiness.status(service, Instant.now());
        if (!status.equals(service.status())) {
            write(Json.object().set("status", Binder.write(status)), options.on("status"));
            ownChanges.add("status");
        }
    }

    private void setFinalizers(List<String> finalizers) {
        ObjectNode patch = Json.object();
        patch.putObject("metadata").set("finalizers", Binder.tree(finalizers));
        write(patch, options);
    }

    private void write(ObjectNode patch, WriteOptions how) {
        if (!how.dryRun()) {
            service = Binder.read(
                    kube.patch(ApiType.WEB_SERVICE, name, PatchType.MERGE, conditional(patch, service.metadata()), how),
                    WebService.class);
        }
    }

    private Decision decide(Readiness readiness) {
        if (!created.isEmpty() || !repaired.isEmpty()) {
            String reason = Stream.concat(
                            created.stream().map(label -> label + verb(" was missing", " is missing")),
                            repaired.stream().map(label -> label + verb(" differed", " differs")))
                    .collect(Collectors.joining(", "));
            return decision(
                    created.isEmpty() ? Action.UPDATE : Action.CREATE,
                    reason,
                    Stream.concat(created.stream(), repaired.stream()).toList());
        }
        if (!readiness.isReady()) {
            return decision(Action.REQUEUE, readiness.message(), List.of(readiness.target()));
        }
        return ownChanges.isEmpty()
                ? decision(Action.NOOP, readiness.message(), List.of())
                : decision(
                        Action.UPDATE,
                        readiness.message()
                                + verb("; wrote its ", "; would write its ")
                                + String.join(" and ", ownChanges),
                        List.of());
    }

    private Decision decision(Action action, String reason, List<String> targets) {
        WebService.Spec spec = service.spec();
        ObjectNode desired = Json.object()
                .put("image", spec.image())
                .put("replicas", spec.effectiveReplicas())
                .put("tier", spec.effectiveTier())
                .put("port", spec.effectivePort());
        return new Decision(
                name,
                action,
                reason,
                targets.isEmpty() ? "WebService/" + name.name() : String.join(", ", targets),
                desired,
                actual);
    }

    private ObjectNode actual() {
        ObjectNode found = Json.object();
        own(ChildKind.DEPLOYMENT)
                .ifPresent(child -> found.put("image", Json.text(child.at("/spec/template/spec/containers/0/image")))
                        .put("replicas", Json.number(child, "spec", "replicas"))
                        .put("available", Json.number(child, "status", "availableReplicas")));
        own(ChildKind.CONFIG_MAP).ifPresent(child -> found.put("tier", Json.text(child, "data", "tier")));
        own(ChildKind.SERVICE).ifPresent(child -> found.put("port", Json.number(child.at("/spec/ports/0/port"))));
        return found;
    }

    private Optional<ObjectNode> own(ChildKind kind) {
        return Optional.ofNullable(children.get(kind))
                .filter(child -> Ownership.of(child, name, service.metadata().uid()) == Ownership.OURS);
    }

    private String verb(String done, String planned) {
        return options.dryRun() ? planned : done;
    }

    private static ObjectNode conditional(ObjectNode patch, ObjectMeta read) {
        Json.objectAt(patch, "metadata").put("resourceVersion", read.resourceVersion());
        return patch;
    }
}
