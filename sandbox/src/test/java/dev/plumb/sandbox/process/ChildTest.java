package dev.plumb.sandbox.process;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChildTest {
    private static final Duration LIMIT = Duration.ofMinutes(1);

    @TempDir
    Path folder;

    @Test
    void aChildEndsWhenItsJvmIsKilled() {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Child parent = Child.start(
                "parent",
                folder,
                List.of(java, "-cp", System.getProperty("java.class.path"), Parent.class.getName()),
                Map.of());
        parent.awaitReady(() -> parent.output().contains("started"), LIMIT);
        ProcessHandle sleeper = parent.handle().children().findFirst().orElseThrow();
        await().until(() -> sleeper.info().command().isPresent());

        parent.close();

        // One that nobody has reaped yet still counts as alive, but has no command.
        await().until(() -> sleeper.info().command().isEmpty());
    }

    @Test
    void aProgramThatExitsEarlyIsReportedWithItsLastWords() {
        Child child = Child.start("etcd", folder, List.of("sh", "-c", "echo port in use; exit 3"), Map.of());

        assertThatThrownBy(() -> child.awaitReady(() -> false, LIMIT))
                .hasMessageContainingAll("etcd exited with code 3", "port in use");
    }

    static final class Parent {
        public static void main(String[] arguments) {
            Child sleeper = Child.start("sleeper", Path.of("."), List.of("sleep", "120"), Map.of());
            System.out.println("started");
            sleeper.awaitSuccess(LIMIT);
        }
    }
}
