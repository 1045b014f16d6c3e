package dev.plumb.server.route;

import dev.plumb.api.config.Home;
import dev.plumb.api.inspect.Inspector;
import dev.plumb.api.inspect.SetExpander;
import dev.plumb.api.source.ManifestSource;
import dev.plumb.api.source.Push;
import java.util.function.Consumer;

/**
 * What the API server stands on.
 *
 * @param pushes told of each verified webhook, on a worker thread
 * @param version Plumb's own
 */
public record Backend(
        Home home,
        ManifestSource manifests,
        Inspector inspector,
        SetExpander sets,
        Consumer<Push> pushes,

        String version) {}
