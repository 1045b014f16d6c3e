package dev.plumb.e2e.cli;

import dev.plumb.e2e.LabEngine;
import dev.plumb.e2e.Ran;
import dev.plumb.e2e.Scene;
import java.util.Map;
import java.util.stream.Stream;

/** The two ways in which a command reaches an installation. */
enum Way {
    DIRECT,
    SERVER;

    interface Plumb {
        Ran run(Object... arguments);
    }

    /** Through the server, the command is left with no kubeconfig at all. */
    Plumb in(Scene scene) {
        if (this == DIRECT) {
            return scene::cli;
        }
        Plumb plumb = withoutKubeconfig(scene);
        plumb.run(
                        "login",
                        scene.engine().url(),
                        "--username",
                        "admin",
                        "--password",
                        scene.engine().adminPassword())
                .succeeded();
        return plumb;
    }

    static Plumb withoutKubeconfig(Scene scene) {

        return arguments -> Ran.plumb(
                SERVER.environment(scene),
                Stream.of(arguments).map(Object::toString).toList());
    }

    Map<String, String> environment(Scene scene) {
        return this == DIRECT
                ? scene.environment()
                : Map.of(
                        "HOME",
                        scene.folder().resolve("remote").toString(),
                        "KUBECONFIG",
                        scene.folder().resolve("absent").toString(),
                        "PATH",
                        LabEngine.pathWithRenderers());
    }
}
