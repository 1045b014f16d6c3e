package dev.plumb.controller.inspect;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.inspect.ResourceTree;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.ApplicationStatus;
import dev.plumb.api.model.GroupKind;
import dev.plumb.api.model.Health;
import dev.plumb.api.model.HealthStatus;
import dev.plumb.api.model.Info;
import dev.plumb.api.model.ObjectMeta;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.model.ResourceKey;
import dev.plumb.controller.compare.AppContext;
import dev.plumb.controller.compare.Facts;
import dev.plumb.controller.live.Sweep;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads an Application's objects and their descendants from its cluster. */
record TreeReader(AppContext context, Predicate<ObjectName> applicationExists) {
    // Built-in controllers make only these. What a custom resource's controller makes could be of any kind.
    private static final Set<String> BUILT_IN_CHILDREN =
            Set.of("ReplicaSet", "Pod", "Job", "ControllerRevision", "EndpointSlice", "PersistentVolumeClaim");

    ResourceTree read() {
        List<ApplicationStatus.Resource> roots = context.app().status().resources().stream()
                .filter(resource -> context.sees(resource.key()))
                .toList();
        Map<ResourceKey, ResourceTree.Node> nodes = new ConcurrentSkipListMap<>();
        context.link()
                .forEach(
                        roots,
                        root -> nodes.put(
                                root.key(),
                                fetch(root.key(), root.version(), List.of()).orElseGet(() -> absent(root))));
        boolean orphans = context.project().project().spec().orphanedResources() != null;
        Family family = family(roots, orphans);
        List<String> uids = nodes.values().stream()
                .map(ResourceTree.Node::uid)
                .filter(uid -> !uid.isEmpty())
                .toList();
        Set<ResourceKey> managed = Set.copyOf(nodes.keySet());
        nodes.putAll(fetchAll(family.descendants(uids), nodes.values()));
        return new ResourceTree(
                List.copyOf(nodes.values()),
                orphans
                        ? List.copyOf(fetchAll(family.orphans(context, managed, applicationExists), List.of())
                                .values())
                        : List.of());
    }

    private Family family(List<ApplicationStatus.Resource> roots, boolean orphans) {
        boolean anyKind = orphans
                || roots.stream()
                        .anyMatch(root -> root.group().contains(".")
                                && !root.group().endsWith(".k8s.io")
                                && !root.group().equals("argoproj.io"))
                || roots.stream()
                        .anyMatch(root -> root.group().equals("argoproj.io")
                                && !root.key().is(GroupKind.APPLICATION)
                                && !root.key().is(GroupKind.APP_PROJECT));
        return new Family(Stream.concat(
                        roots.stream().map(ApplicationStatus.Resource::namespace),
                        Stream.of(context.app().spec().destination().namespace()))
                .filter(namespace -> !namespace.isEmpty() && context.cluster().manages(namespace))
                .distinct()
                .flatMap(namespace -> Sweep.namespace(
                        context.link(),
                        namespace,
                        type -> !context.excludes(type.groupKind())
                                && (anyKind || BUILT_IN_CHILDREN.contains(type.kind())))
                        .stream())
                .toList());
    }

    private SortedMap<ResourceKey, ResourceTree.Node> fetchAll(
            List<Family.Member> members, Collection<ResourceTree.Node> known) {
        Map<String, ResourceTree.Ref> refs = new HashMap<>();
        known.forEach(node -> refs.put(node.uid(), ref(node.key(), node.version(), node.uid())));
        members.forEach(member -> refs.put(member.uid(), ref(member.key(), member.version(), member.uid())));
        SortedMap<ResourceKey, ResourceTree.Node> nodes = new ConcurrentSkipListMap<>();
        context.link()
                .forEach(
                        members.stream()
                                .filter(member -> context.sees(member.key()))
                                .toList(),
                        member -> fetch(
                                        member.key(),
                                        member.version(),
                                        member.owners().stream()
                                                .map(refs::get)
                                                .filter(Objects::nonNull)
                                                .toList())
                                .ifPresent(node -> nodes.put(node.key(), node)));
        return nodes;
    }

    private static ResourceTree.Ref ref(ResourceKey key, String version, String uid) {
        return new ResourceTree.Ref(key.group(), version, key.kind(), key.namespace(), key.name(), uid);
    }

    private Optional<ResourceTree.Node> fetch(ResourceKey key, String version, List<ResourceTree.Ref> parents) {
        return context.kube()
                .findType(key.groupKind(), version)
                .flatMap(type -> context.kube().get(type, key.objectName()))
                .map(live -> {
                    ObjectMeta metadata = ObjectMeta.of(live);
                    Facts facts = Facts.of(context, live);
                    return new ResourceTree.Node(
                            key.group(),
                            version,
                            key.kind(),
                            key.namespace(),
                            key.name(),
                            metadata.uid(),
                            metadata.resourceVersion(),
                            metadata.creationTimestamp(),
                            parents,
                            facts.health(),
                            facts.images(),
                            info(live));
                });
    }

    private static ResourceTree.Node absent(ApplicationStatus.Resource root) {
        return new ResourceTree.Node(
                root.group(),
                root.version(),
                root.kind(),
                root.namespace(),
                root.name(),
                "",
                "",
                null,
                List.of(),
                Health.of(HealthStatus.MISSING, ""),
                List.of(),
                List.of());
    }

    private static List<Info> info(JsonNode live) {
        String revision = Json.text(live, "metadata", "annotations", "deployment.kubernetes.io/revision");
        if (!GroupKind.of(live).equals(ApiType.POD.groupKind())) {
            return revision.isEmpty() ? List.of() : List.of(new Info("Revision", "Rev:" + revision));
        }
        List<JsonNode> containers =
                Json.at(live, "status", "containerStatuses").valueStream().toList();
        String reason = containers.stream()
                .map(container -> Json.text(container, "state", "waiting", "reason"))
                .filter(text -> !text.isEmpty())
                .findFirst()
                .orElse(Json.text(live, "status", "phase"));
        long ready = containers.stream()
                .filter(container -> Json.flag(container, "ready"))
                .count();
        return Stream.of(
                        new Info("Status Reason", reason),
                        new Info("Node", Json.text(live, "spec", "nodeName")),
                        new Info(
                                "Containers",
                                ready + "/"
                                        + Json.at(live, "spec", "containers").size()))
                .filter(info -> !info.value().isEmpty())
                .toList();
    }
}
