package dev.plumb.api.model;

import dev.plumb.api.json.Json;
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

    @Override
    public String toString() {
        return group.isEmpty() ? kind : group + "/" + kind;
    }
}
