package dev.plumb.api.model;

import dev.plumb.api.json.Json;
import tools.jackson.databind.JsonNode;

/** Names one object of a known kind. The namespace is empty for a cluster-scoped one. */
public record ObjectName(String namespace, String name) implements Comparable<ObjectName> {
    public static ObjectName of(JsonNode object) {
        return new ObjectName(Json.text(object, "metadata", "namespace"), Json.text(object, "metadata", "name"));
    }

    /** What tracking ids and build variables call an Application: its name, prefixed outside the control namespace. */
    public String instanceName(String controlNamespace) {
        return namespace.isEmpty() || namespace.equals(controlNamespace) ? name : namespace + "_" + name;
    }

    @Override
    public int compareTo(ObjectName other) {
        int order = namespace.compareTo(other.namespace);
        return order != 0 ? order : name.compareTo(other.name);
    }

    @Override
    public String toString() {
        return namespace.isEmpty() ? name : namespace + "/" + name;
    }
}
