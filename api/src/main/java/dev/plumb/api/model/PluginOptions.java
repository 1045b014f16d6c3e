package dev.plumb.api.model;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A config management plugin. Plumb stores these fields, and reports that it cannot run one. */
public record PluginOptions(String name, List<Info> env, List<Parameter> parameters) {
    public record Parameter(
            String name,
            @Nullable String string,
            @Nullable List<String> array,
            @Nullable Map<String, String> map) {}
}
