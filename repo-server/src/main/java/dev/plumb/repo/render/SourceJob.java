package dev.plumb.repo.render;

import dev.plumb.api.model.Source;
import dev.plumb.api.source.RenderRequest;
import dev.plumb.repo.tree.SourceTree;
import java.util.Map;

/**
 * One source of a request, with the trees that it may read.
 *
 * @param revision the commit, chart version or digest that it resolved to
 * @param refs the trees of the sources that have a {@code ref}, by that name
 */
public record SourceJob(
        RenderRequest request,
        int index,
        Source source,
        String revision,
        SourceTree tree,
        Map<String, SourceTree> refs) {
    public RenderSettings settings() {
        return RenderSettings.of(request.installation());
    }

    public String instanceName() {
        return request.application().instanceName(request.installation().namespace());
    }
}
