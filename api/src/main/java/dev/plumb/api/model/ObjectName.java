package dev.plumb.api.model;

import dev.plumb.api.Internal;
import dev.plumb.api.json.Json;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Names one object of a known kind. The namespace is empty for a cluster-scoped one. */
public record ObjectName(String namespace, String name) implements Comparable<ObjectName> {
    private static final int LONGEST = 253;

    public static ObjectName of(JsonNode object) {
        return new ObjectName(Json.text(object, "metadata", "namespace"), Json.text(object, "metadata", "name"));
    }

    /** What tracking ids and build variables call an Application: its name, prefixed outside the control namespace. */
    public String instanceName(String controlNamespace) {
        return namespace.isEmpty() || namespace.equals(controlNamespace) ? name : namespace + "_" + name;
    }

    /** For the name of a custom resource. Kubernetes checks the same, but answers with a regular expression. */
    @Internal
    public void requireValid(String kind) {
        if (name.length() > LONGEST
                || !Stream.of(name.split("\\.", -1)).allMatch(part -> part.matches("[a-z0-9]([-a-z0-9]*[a-z0-9])?"))) {
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    "\"" + name + "\" is not a valid " + kind + " name",
                    "Use up to " + LONGEST
                            + " lower-case letters, digits, hyphens and dots, with a letter or digit at each end and beside each dot.");
        }
    }

    /** As a command takes it: the bare name in the control namespace, and otherwise NAMESPACE/NAME. */
    @Internal
    public String shownFrom(String controlNamespace) {
        return namespace.equals(controlNamespace) ? name : toString();
    }

    @Override
    public int compareTo(ObjectName other) {
        int order = namespace.compareTo(other.namespace);
        return order != 0 ? order : name.compareTo(other.name);
    }

    // It is the key of many maps, and the methods that a record is given are slow without the optimising compiler.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ObjectName that && name.equals(that.name) && namespace.equals(that.namespace);
    }

    @Override
    public int hashCode() {
        return 31 * namespace.hashCode() + name.hashCode();
    }

    @Override
    public String toString() {
        return namespace.isEmpty() ? name : namespace + "/" + name;
    }
}
