package dev.plumb.api.model;

import dev.plumb.api.json.Field;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Names one object in a cluster. */
public record ResourceKey(
        String group,
        @Field(required = true) String kind,
        String namespace,
        @Field(required = true) String name) implements Comparable<ResourceKey> {
    private static final Comparator<ResourceKey> ORDER = Comparator.comparing(ResourceKey::group)
            .thenComparing(ResourceKey::kind)
            .thenComparing(ResourceKey::namespace)
            .thenComparing(ResourceKey::name);

    public static ResourceKey of(JsonNode object) {
        return of(GroupKind.of(object), ObjectName.of(object));
    }

    public static ResourceKey of(GroupKind kind, ObjectName name) {
        return new ResourceKey(kind.group(), kind.kind(), name.namespace(), name.name());
    }

    public GroupKind groupKind() {
        return new GroupKind(group, kind);
    }

    public ObjectName objectName() {
        return new ObjectName(namespace, name);
    }

    public boolean is(GroupKind other) {
        return kind.equals(other.kind()) && group.equals(other.group());
    }

    /** Whether this entry of a selective sync picks an object. An empty namespace picks any. */
    public boolean selects(ResourceKey other) {
        return other.is(groupKind())
                && name.equals(other.name)
                && (namespace.isEmpty() || namespace.equals(other.namespace));
    }

    @Override
    public int compareTo(ResourceKey other) {
        return ORDER.compare(this, other);
    }

    // It is the key of many maps, and the methods that a record is given are slow without the optimising compiler.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ResourceKey that
                && name.equals(that.name)
                && kind.equals(that.kind)
                && namespace.equals(that.namespace)
                && group.equals(that.group);
    }

    @Override
    public int hashCode() {
        return 31 * (31 * (31 * group.hashCode() + kind.hashCode()) + namespace.hashCode()) + name.hashCode();
    }

    /** As messages name it: "Deployment shop/web". */
    @Override
    public String toString() {
        return kind + " " + objectName();
    }
}
