package dev.plumb.e2e.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.e2e.Doc;
import dev.plumb.e2e.Docs;
import dev.plumb.e2e.Lab;
import dev.plumb.e2e.LabTest;
import dev.plumb.e2e.Ran;
import dev.plumb.e2e.Scene;
import dev.plumb.sandbox.program.Program;
import dev.plumb.sandbox.program.Programs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** How long commands take from a shell, through bin/plumb, beside kubectl. {@code -Drounds=N} sets the sample size. */
@LabTest
class CommandBenchmark {
    private static final int ROUNDS = Integer.getInteger("rounds", 21);

    private record Command(String label, int exit, List<String> words) {}

    @Test
    void versionAndDiff(Scene scene) {
        Map<String, Doc> files =
                new HashMap<>(Scene.files(Docs.deployment("web"), Docs.service("web"), Docs.configMap("web")));
        Doc application = scene.application().manual();
        scene.repo().commit(files);
        scene.create(application).sync().synced().healthy();
        files.putAll(Scene.files(Docs.deployment("web", "web:2")));
        scene.push(files);
        files.forEach((path, manifest) -> scene.file("manifests/" + path, manifest));
        String folder = scene.folder().resolve("manifests").toString();
        String plumb = Lab.home().resolve("bin/plumb").toString();

        var kubectl = new Command(
                "kubectl diff -f DIR",
                1,
                List.of(Programs.find(Program.KUBECTL).toString(), "diff", "-n", scene.name(), "-f", folder));
        List<Command> commands = List.of(
                new Command("plumb --version", 0, List.of(plumb, "--version")),
                kubectl,
                new Command(
                        "plumb app diff NAME --local DIR",
                        1,
                        List.of(plumb, "app", "diff", scene.name(), "--local", folder)),
                new Command("plumb app diff NAME", 1, List.of(plumb, "app", "diff", scene.name())));

        // Builds Plumb if need be, with the user's own Maven settings. The first round then fills both programs'
        // caches.
        time(commands.get(0), Map.of());
        Map<String, String> environment = scene.environment();
        commands.forEach(command -> time(command, environment));
        Map<Command, List<Long>> millis = new LinkedHashMap<>();
        for (int round = 0; round < ROUNDS; round++) {
            commands.forEach(command ->
                    millis.computeIfAbsent(command, key -> new ArrayList<>()).add(time(command, environment)));
        }
        millis.forEach((command, times) -> System.out.printf(
                Locale.ROOT,
                "%-34s median %4d ms  %.2f times kubectl%n",
                command.label(),
                median(times),
                (double) median(times) / median(millis.get(kubectl))));
    }

    private static long time(Command command, Map<String, String> environment) {
        long start = System.nanoTime();
        Ran ran = Ran.process(command.words(), environment);
        long millis = (System.nanoTime() - start) / 1_000_000;
        assertThat(ran.exited(command.exit()).out()).contains(command.exit() == 0 ? "plumb" : "image: web:2");
        return millis;
    }

    private static long median(List<Long> times) {
        return times.stream().sorted().toList().get(times.size() / 2);
    }
}
