package dev.plumb.api.config;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.yaml.Yaml;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Reads the keys of a ConfigMap whose values are YAML. */
public final class YamlSettings {
    private YamlSettings() {}

    /** Binds a key's value, which is a missing node where the key is absent. Any error names the key. */
    public static <T> T read(Settings settings, String key, Function<JsonNode, T> bind) {
        String text = settings.values().getOrDefault(key, "");
        try {
            return bind.apply(text.isBlank() ? MissingNode.getInstance() : Yaml.read(text, "its value"));
        } catch (ProblemException e) {
            throw settings.invalid(key, "cannot be read: " + e.problem().message());
        }
    }
}
