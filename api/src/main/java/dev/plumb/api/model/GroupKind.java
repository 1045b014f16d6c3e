package dev.plumb.api.model;

import dev.plumb.api.json.Json;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A kind of object, whatever its version. The core group is empty. */
public record GroupKind(String group, String kind) {
    public static final GroupKind NAMESPACE = new GroupKind("", "Namespace");
    public static final GroupKind SECRET = new GroupKind("", "Secret");
    public static final GroupKind CRD = new GroupKind("apiextensions.k8s.io", "CustomResourceDefinition");
    public static final GroupKind APPLICATION = new GroupKind("argoproj.io", "Application");
    public static final GroupKind APP_PROJECT = new GroupKind("argoproj.io", "AppProject");

    public static GroupKind of(JsonNode object) {
        return of(Json.text(object, "apiVersion"), Json.text(object, "kind"));
    }

    public static GroupKind of(String apiVersion, String kind) {
        return new GroupKind(apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/'))), kind);
    }

    /** The "v1" of "apps/v1". */
    public static String versionOf(String apiVersion) {
        return apiVersion.substring(apiVersion.indexOf('/') + 1);
    }

    // It is the key of many maps, and the methods that a record is given are slow without the optimising compiler.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof GroupKind that && kind.equals(that.kind) && group.equals(that.group);
    }

    @Override
    public int hashCode() {
        return 31 * group.hashCode() + kind.hashCode();
    }

    @Override
    public String toString() {
        return group.isEmpty() ? kind : group + "/" + kind;
    }
}
