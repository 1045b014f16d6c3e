package dev.plumb.api.model;

import dev.plumb.api.json.Field;
import java.util.List;

/** How to read a directory of plain manifests and Jsonnet. */
public record DirectoryOptions(boolean recurse, String include, String exclude, Jsonnet jsonnet) {
    public record Jsonnet(List<Variable> extVars, List<Variable> tlas, List<String> libs) {}

    public record Variable(
            @Field(required = true) String name,
            @Field(required = true) String value,
            boolean code) {}
}
