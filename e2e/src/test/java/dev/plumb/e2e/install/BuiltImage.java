package dev.plumb.e2e.install;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.security.auth.module.UnixSystem;
import dev.plumb.api.json.Json;
import dev.plumb.e2e.Lab;
import dev.plumb.e2e.Ran;
import dev.plumb.sandbox.process.Child;
import dev.plumb.sandbox.process.Folders;
import dev.plumb.sandbox.program.Program;
import dev.plumb.sandbox.program.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * What the Dockerfile makes, unpacked.
 *
 * @param config its user, variables and entry point, as an OCI image states them
 */
record BuiltImage(Path root, JsonNode config) {
    static BuiltImage build() throws IOException {
        requirePrograms("Debian's bubblewrap", "bwrap");
        Path folder = runBuild();
        return new BuiltImage(
                folder.resolve("root"),
                Json.parse(Files.readString(folder.resolve("image.json"))).at("/OCIv1/config"));
    }

    /** A folder with the archives of this image and of those in neighbours.Dockerfile, each as localhost/NAME:trial. */
    static Path archives() {
        return runBuild(Programs.find(Program.ARGOCD).toString()).resolve("archives");
    }

    static void requirePrograms(String packages, String... programs) {
        assertThat(Stream.of(programs)
                        .filter(program -> Ran.process(List.of("sh", "-c", "command -v " + program), Map.of())
                                        .exit()
                                != 0))
                .as("Programs that are missing. Install " + packages)
                .isEmpty();
    }

    private static Path runBuild(String... arguments) {
        requirePrograms("micromamba, and Debian's buildah and debootstrap", "buildah", "debootstrap", "micromamba");
        assertThat(new UnixSystem().getUid())
                .as("The user's id. Run this as root, which debootstrap needs, as does starting Plumb as another user")
                .isZero();
        Path folder = Lab.home().resolve("e2e/target/image");
        Folders.delete(folder);
        System.err.println("Building the image. Follow it in " + folder.resolve("build.log"));
        String script = Lab.home().resolve("e2e/src/test/image/build").toString();
        List<String> command = Stream.concat(Stream.of(script, folder.toString()), Stream.of(arguments))
                .toList();
        Child.start("build", folder, command, Map.of()).awaitSuccess(Duration.ofMinutes(40));
        return folder;
    }

    /** As UID:GID. */
    String user() {
        return Json.text(config, "User");
    }

    List<String> entryPoint() {
        return config.path("Entrypoint").valueStream().map(Json::text).toList();
    }

    /**
     * The command that runs a program of the image as in a container: on a read-only root, with no
     * capabilities, and with none of this machine's variables. It shares this machine's network.
     *
     * @param user as UID:GID
     * @param options bwrap's, for volumes and further variables
     */
    List<String> command(String user, List<String> options, List<String> program) {
        // bwrap stays the first process. It may not signal another user's, so only thus does its end take the rest
        // along.
        List<String> words = new ArrayList<>(List.of("bwrap", "--unshare-pid", "--die-with-parent"));
        words.addAll(List.of("--bind", root.toString(), "/", "--proc", "/proc", "--dev", "/dev", "--clearenv"));
        words.addAll(List.of("--ro-bind", "/etc/hosts", "/etc/hosts"));
        config.path("Env").forEach(variable -> {
            words.add("--setenv");
            words.addAll(List.of(Json.text(variable).split("=", 2)));
        });
        words.addAll(options);
        // Only now, because bwrap makes the folders on which volumes are mounted.
        words.addAll(List.of("--remount-ro", "/", "--chdir", "/"));
        // bwrap's own --uid would only rename root, who would still own every file.
        String[] ids = user.split(":");
        words.addAll(List.of("setpriv", "--reuid=" + ids[0], "--regid=" + ids[1], "--clear-groups"));
        words.addAll(List.of("--no-new-privs", "--inh-caps=-all", "--bounding-set=-all"));
        words.addAll(program);
        return words;
    }
}
