package dev.plumb.cli.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.json.Json;
import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LogLineTest {
    private static final LogLine LINE = new LogLine(
            Instant.parse("2030-01-01T00:00:00.123456Z"),
            Logs.Level.WARN,
            "dev.plumb.Sync",
            "cannot fetch https://me:hunter2@host/a\nforged \"line\"",
            Map.of("revision", "abc", "application", "argocd/web"),
            null);

    @Test
    void textIsOneLineWithItsContextAndNoCredentials() {
        assertThat(LINE.format(Logs.Format.TEXT))
                .isEqualTo(
                        "2030-01-01T00:00:00.123Z WARN Sync: cannot fetch https://*****@host/a\\nforged \"line\" application=argocd/web revision=abc");
    }

    @Test
    void jsonIsOneObjectEvenWithAStackTrace() {
        String text = new LogLine(
                        LINE.time(),
                        LINE.level(),
                        LINE.logger(),
                        LINE.message(),
                        LINE.context(),
                        new IOException("https://me:hunter2@host"))
                .format(Logs.Format.JSON);

        assertThat(text).hasLineCount(1).doesNotContain("hunter2");
        assertThat(Stream.of("level", "application", "revision").map(key -> Json.text(Json.parse(text), key)))
                .containsExactly("warn", "argocd/web", "abc");
        assertThat(Json.text(Json.parse(text), "error")).startsWith("java.io.IOException");
    }

    @Test
    void aNewThreadDoesNotInheritItsCreatorsApplication() {
        var context = new ThreadContext();
        context.put("application", "argocd/web");

        assertThat(CompletableFuture.supplyAsync(context::getCopyOfContextMap, task -> new Thread(task).start())
                        .join())
                .isEmpty();
        context.clear();
    }
}
