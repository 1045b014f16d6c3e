package dev.plumb.e2e.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.e2e.Lab;
import dev.plumb.e2e.Ran;
import dev.plumb.e2e.Wait;
import dev.plumb.sandbox.process.Child;
import dev.plumb.sandbox.process.Folders;
import dev.plumb.sandbox.process.Ports;
import dev.plumb.sandbox.program.Program;
import dev.plumb.sandbox.program.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Uses the archive that the package phase made, as someone would who has nothing else. */
class ArchiveIT {
    private static final String VERSION = System.getProperty("plumb.version");

    @TempDir
    Path folder;

    private Path home;
    private String plumb;

    @BeforeEach
    void unpack() throws IOException {
        Path target = Folders.create(folder.resolve("somewhere else"));
        Path archive = Lab.home().resolve("cli/target/plumb-" + VERSION + ".tar.gz");
        Ran.process(List.of("tar", "-xzf", archive.toString(), "-C", target.toString()), Map.of())
                .succeeded();
        home = target.resolve("plumb-" + VERSION);
        plumb = Files.createSymbolicLink(folder.resolve("plumb"), home.resolve("bin/plumb"))
                .toString();
    }

    @Test
    void runsTheCommandTheDemoAndTheServer() throws IOException {
        assertThat(Ran.process(List.of(plumb, "--version"), Map.of())
                        .succeeded()
                        .out())
                .isEqualTo("plumb " + VERSION + "\n");
        assertThat(home.resolve("lib/plumb.jsa")).isNotEmptyFile();
        assertThat(home.resolve("THIRD-PARTY.txt"))
                .content()
                .contains("org.eclipse.jgit", "org.bouncycastle")
                .doesNotContain("junit");
        assertThat(home.resolve("manifests/base/deployment.yaml")).content().contains("image: plumb:" + VERSION);
        assertThat(completionsOf("plumb app ro")).isEqualTo("rollback\n");

        Stream.of(Program.ETCD, Program.KUBE_APISERVER, Program.KUSTOMIZE).forEach(Programs::find);
        Path scratch = Folders.create(folder.resolve("tmp"));
        try (Child demo = Child.start(
                "demo",
                folder,
                List.of(plumb, "demo", "--keep"),
                Map.of("PLUMB_JAVA_OPTS", "-Djava.io.tmpdir=" + scratch))) {
            demo.awaitReady(() -> demo.output().contains("Ctrl-C"), Duration.ofMinutes(5));
            Map<String, String> user = Map.of(
                    "KUBECONFIG",
                    printed(demo, "export KUBECONFIG="),
                    "HOME",
                    folder.toString(),
                    "XDG_CACHE_HOME",
                    "",
                    "XDG_CONFIG_HOME",
                    "");
            Ran.process(
                            List.of(
                                    plumb,
                                    "login",
                                    printed(demo, "Web UI: +http://"),
                                    "--plaintext",
                                    "--username",
                                    "admin",
                                    "--password",
                                    printed(demo, "Password: +")),
                            user)
                    .succeeded();
            assertThat(Ran.process(List.of(plumb, "app", "list"), user)
                            .succeeded()
                            .out())
                    .contains("storefront-prod");
            serves(user, printed(demo, "Password: +"));

            List<ProcessHandle> programs = DemoTest.controlPlaneOf(demo);

            assertThat(demo.terminate(Wait.LIMIT)).isTrue();
            assertThat(programs).noneMatch(ProcessHandle::isAlive);
        }
        assertThat(scratch).isEmptyDirectory();
    }

    private void serves(Map<String, String> user, String password) {
        int port = Ports.free();
        List<String> command = List.of(
                plumb, "serve", "--address", Ports.LOOPBACK, "--port", Integer.toString(port), "--metrics-port", "0");
        try (Child server = Child.start("serve", folder, command, user)) {
            server.awaitReady(() -> server.output().contains("Plumb is running"), Wait.LIMIT);
            Ran.process(
                            List.of(
                                    plumb,
                                    "login",
                                    Ports.LOOPBACK + ":" + port,
                                    "--insecure",
                                    "--username",
                                    "admin",
                                    "--password",
                                    password),
                            user)
                    .succeeded();
            assertThat(server.terminate(Wait.LIMIT)).isTrue();
            assertThat(server.output()).contains("Stopping").doesNotContain("Exception");
        }
    }

    private String completionsOf(String line) {
        String script =
                "source \"$1\"; COMP_LINE=$2; COMP_WORDS=($2); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _complete_plumb; echo \"${COMPREPLY[*]}\"";
        return Ran.process(
                        List.of(
                                "bash",
                                "-c",
                                script,
                                "bash",
                                home.resolve("completions/plumb.bash").toString(),
                                line),
                        Map.of())
                .out();
    }

    private static String printed(Child demo, String before) {
        return Pattern.compile(before + "(\\S+)")
                .matcher(demo.output())
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }
}
