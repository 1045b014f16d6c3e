package dev.plumb.controller.inspect;

import dev.plumb.api.json.Json;
import dev.plumb.api.model.GroupKind;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.model.ResourceKey;
import dev.plumb.controller.compare.AppContext;
import dev.plumb.controller.live.Tracking;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Who owns whom among some objects, of which only the metadata is known. */
public final class Family {
    private static final GroupKind ENDPOINTS = new GroupKind("", "Endpoints");

    /** One object, and the UIDs of its owners. */
    public record Member(ResourceKey key, String version, String uid, List<String> owners, ObjectNode metadataOnly) {}

    private final List<Member> members = new ArrayList<>();
    private final Map<String, List<Member>> byOwner = new HashMap<>();

    public Family(List<ObjectNode> objects) {
        Map<ResourceKey, String> uids = new HashMap<>();
        objects.forEach(object -> uids.put(ResourceKey.of(object), Json.text(object, "metadata", "uid")));
        for (ObjectNode object : objects) {
            ResourceKey key = ResourceKey.of(object);
            // Endpoints belong to the Service of their name, without saying so.
            String service =
                    key.is(ENDPOINTS) ? uids.get(new ResourceKey("", "Service", key.namespace(), key.name())) : null;
            List<String> owners = Stream.concat(
                            Json.at(object, "metadata", "ownerReferences")
                                    .valueStream()
                                    .map(owner -> Json.text(owner, "uid")),
                            Stream.ofNullable(service))
                    .toList();
            Json.objectAt(object, "metadata").remove("managedFields");
            Member member = new Member(
                    key,
                    GroupKind.versionOf(Json.text(object, "apiVersion")),
                    Json.text(object, "metadata", "uid"),
                    owners,
                    object);
            members.add(member);
            owners.forEach(owner ->
                    byOwner.computeIfAbsent(owner, uid -> new ArrayList<>()).add(member));
        }
    }

    /** All that these objects own, directly or not, each once. */
    public List<Member> descendants(Collection<String> uids) {
        Set<String> seen = new HashSet<>(uids);
        Deque<String> open = new ArrayDeque<>(uids);
        List<Member> found = new ArrayList<>();
        while (!open.isEmpty()) {
            for (Member child : byOwner.getOrDefault(open.remove(), List.of())) {
                if (seen.add(child.uid())) {
                    found.add(child);
                    open.add(child.uid());
                }
            }
        }
        return found;
    }

    /** The ownerless objects of the destination namespace that no existing Application manages, and all that they own. */
    public List<Member> orphans(AppContext context, Set<ResourceKey> managed, Predicate<ObjectName> applicationExists) {
        Tracking tracking = Tracking.of(context.installation());
        List<Member> roots = members.stream()
                .filter(member -> member.owners().isEmpty()
                        && member.key()
                                .namespace()
                                .equals(context.app().spec().destination().namespace()))
                .filter(member ->
                        !managed.contains(member.key()) && context.project().watchesOrphan(member.key()))
                .filter(member -> {
                    String instance = tracking.instanceOf(member.metadataOnly());
                    return instance.isEmpty()
                            || !applicationExists.test(Tracking.application(
                                    instance, context.installation().namespace()));
                })
                .toList();
        return Stream.concat(
                        roots.stream(),
                        descendants(roots.stream().map(Member::uid).toList()).stream())
                .toList();
    }
}
