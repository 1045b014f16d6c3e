package dev.plumb.cli.serve;

import dev.plumb.api.config.Home;
import dev.plumb.api.source.ManifestSource;
import dev.plumb.controller.inspect.DirectInspector;
import dev.plumb.controller.kube.KubeClient;

/** What the parts of one process share. */
record Wiring(
        ServeOptions options,
        Home home,
        KubeClient kube,
        ManifestSource source,
        DirectInspector inspector,
        PushHub pushes) {}
