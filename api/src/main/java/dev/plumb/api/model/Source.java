package dev.plumb.api.model;

import dev.plumb.api.json.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where manifests come from and how to render them. */
public record Source(
        @Field(required = true) String repoURL,
        String path,
        String targetRevision,
        String chart,
        String ref,
        String name,
        @Nullable DirectoryOptions directory,
        @Nullable HelmOptions helm,
        @Nullable KustomizeOptions kustomize,
        @Nullable PluginOptions plugin) {

    /** A list of sources overrides a lone one. */
    public static List<Source> inForce(@Nullable Source lone, List<Source> many) {
        return many.isEmpty() && lone != null ? List.of(lone) : many;
    }
}
