package dev.plumb.api.project;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.model.ObjectName;
import tools.jackson.databind.node.ObjectNode;

/** The project that is made at start-up if it is absent. It allows everything, and has no other power. */
public final class DefaultProject {
    public static final String NAME = "default";

    private DefaultProject() {}

    public static ObjectNode object(String namespace) {
        ObjectNode project = ApiType.APP_PROJECT.newObject(new ObjectName(namespace, NAME));
        ObjectNode spec = project.putObject("spec");
        spec.putArray("sourceRepos").add("*");
        spec.putArray("destinations").addObject().put("server", "*").put("namespace", "*");
        spec.putArray("clusterResourceWhitelist").addObject().put("group", "*").put("kind", "*");
        return project;
    }
}
