package dev.plumb.api.crd;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.model.AppProject;
import java.util.List;

/** The definition of projects. */
final class AppProjectCrd extends CrdDefinition {
    AppProjectCrd() {
        super(ApiType.APP_PROJECT, AppProject.class, "What a group of Applications may read and write, and when.");
    }

    @Override
    List<String> shortNames() {
        return List.of("appproj", "appprojs");
    }
}
