package dev.plumb.controller.customization;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.config.Installation;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.ObjectName;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** Installations for tests. */
public final class Installed {
    private Installed() {}

    /** One whose argocd-cm holds these keys and values, in turn. */
    public static Installation withSettings(String... keysAndValues) {
        return Installation.of("argocd", List.of(configMap("argocd-cm", keysAndValues)));
    }

    public static ObjectNode configMap(String name, String... keysAndValues) {
        ObjectNode map = ApiType.CONFIG_MAP.newObject(new ObjectName("argocd", name));
        for (int i = 0; i < keysAndValues.length; i += 2) {
            Json.objectAt(map, "data").put(keysAndValues[i], keysAndValues[i + 1]);
        }
        return map;
    }
}
