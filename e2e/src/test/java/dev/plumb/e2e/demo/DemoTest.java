package dev.plumb.e2e.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.json.Json;
import dev.plumb.e2e.Ran;
import dev.plumb.e2e.Wait;
import dev.plumb.sandbox.process.Child;
import dev.plumb.sandbox.process.Folders;
import dev.plumb.sandbox.program.Program;
import dev.plumb.sandbox.program.Programs;
import java.io.IOException;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoTest {
    @Test
    void showsEveryStepIgnoresTheUsersKubeconfigAndLeavesNothingBehind(@TempDir Path folder) throws IOException {
        Stream.of(Program.ETCD, Program.KUBE_APISERVER, Program.KUSTOMIZE).forEach(Programs::find);
        Path scratch = Folders.create(folder.resolve("tmp"));
        Path kubeconfig = Folders.writePrivate(folder.resolve("kubeconfig"), "not: [a kubeconfig");
        var environment =
                Map.of("KUBECONFIG", kubeconfig.toString(), "JDK_JAVA_OPTIONS", "-Djava.io.tmpdir=" + scratch);

        try (Child demo = Child.start("demo", folder, Ran.plumbCommand("demo", "--keep"), environment)) {
            demo.awaitReady(() -> demo.output().contains("Ctrl-C"), Duration.ofMinutes(5));
            System.out.println(demo.output());

            assertThat(demo.output())
                    .containsSubsequence(
                            "No container runs",
                            "shop is Synced and Healthy",
                            "checkout has the new image",
                            "back at 2 replicas",
                            "promotion is gone",
                            "the Application is gone",
                            "dev runs the new image",
                            "prod runs the new image");
            assertThat(signIn(printed(demo, "Web UI"), printed(demo, "Password")))
                    .isEqualTo(200);
            List<ProcessHandle> programs = demo.handle().children().toList();
            assertThat(programs).hasSizeGreaterThanOrEqualTo(3);

            assertThat(demo.terminate(Wait.LIMIT)).isTrue();
            assertThat(programs).noneMatch(ProcessHandle::isAlive);
        }
        assertThat(scratch).isEmptyDirectory();
        assertThat(kubeconfig).hasContent("not: [a kubeconfig");
    }

    private static String printed(Child demo, String label) {
        return Pattern.compile(label + ": +(\\S+)")
                .matcher(demo.output())
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }

    private static int signIn(String url, String password) throws IOException {
        var connection =
                (HttpURLConnection) URI.create(url + "/api/v1/session").toURL().openConnection(Proxy.NO_PROXY);
        connection.setRequestProperty("Content-Type", "application/json");
        connection.setDoOutput(true);
        try (OutputStream body = connection.getOutputStream()) {
            body.write(Json.bytes(Json.object().put("username", "admin").put("password", password)));
        }
        return connection.getResponseCode();
    }
}
