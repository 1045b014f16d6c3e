package dev.plumb.api.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plumb.api.json.Json;
import dev.plumb.api.model.GroupKind;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.net.URLEncoder;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** One kind at one version, as an API server serves it. */
public record ApiType(String group, String version, String kind, String plural, boolean namespaced) {
    public static final ApiType APPLICATION =
            new ApiType("argoproj.io", "v1alpha1", "Application", "applications", true);
    public static final ApiType APPLICATION_SET =
            new ApiType("argoproj.io", "v1alpha1", "ApplicationSet", "applicationsets", true);
    public static final ApiType APP_PROJECT = new ApiType("argoproj.io", "v1alpha1", "AppProject", "appprojects", true);
    public static final ApiType WEB_SERVICE = new ApiType("apps.labhub.io", "v1", "WebService", "webservices", true);
    public static final ApiType CONFIG_MAP = new ApiType("", "v1", "ConfigMap", "configmaps", true);
    public static final ApiType SECRET = new ApiType("", "v1", "Secret", "secrets", true);
    public static final ApiType SERVICE = new ApiType("", "v1", "Service", "services", true);
    public static final ApiType POD = new ApiType("", "v1", "Pod", "pods", true);
    public static final ApiType EVENT = new ApiType("", "v1", "Event", "events", true);
    public static final ApiType NAMESPACE = new ApiType("", "v1", "Namespace", "namespaces", false);
    public static final ApiType DEPLOYMENT = new ApiType("apps", "v1", "Deployment", "deployments", true);
    public static final ApiType CRD =
            new ApiType("apiextensions.k8s.io", "v1", "CustomResourceDefinition", "customresourcedefinitions", false);

    public String apiVersion() {
        return group.isEmpty() ? version : group + "/" + version;
    }

    public GroupKind groupKind() {
        return new GroupKind(group, kind);
    }

    /** An object of this type that has a name and nothing else. */
    public ObjectNode newObject(ObjectName name) {
        ObjectNode object = Json.object().put("apiVersion", apiVersion()).put("kind", kind);
        ObjectNode metadata = object.putObject("metadata").put("name", name.name());
        if (!name.namespace().isEmpty()) {
            metadata.put("namespace", name.namespace());
        }
        return object;
    }

    /** The URL path of the collection, in one namespace or (given "") in all. */
    public String path(String namespace) {
        return (group.isEmpty() ? "/api/" : "/apis/") + apiVersion()
                + (namespaced && !namespace.isEmpty() ? "/namespaces/" + segment(namespace) : "") + "/" + plural;
    }

    /** The URL path of one object. */
    public String path(ObjectName name) {
        return path(name.namespace()) + "/" + segment(name.name());
    }

    // It is the key of many maps, and the methods that a record is given are slow without the optimising compiler.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ApiType that
                && kind.equals(that.kind)
                && group.equals(that.group)
                && version.equals(that.version)
                && plural.equals(that.plural)
                && namespaced == that.namespaced;
    }

    @Override
    public int hashCode() {
        return 31 * (31 * group.hashCode() + version.hashCode()) + kind.hashCode();
    }

    // An empty name would address the whole collection, and a slash or dots some other object.
    private String segment(String name) {
        if (name.isEmpty() || name.equals(".") || name.equals("..") || name.contains("/") || name.contains("%")) {
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    kind + ": \"" + name + "\" is not a valid name or namespace",
                    "Use one that is not empty and holds no / or %.");
        }
        return URLEncoder.encode(name, UTF_8).replace("+", "%20");
    }
}
