package dev.plumb.cli.log;

import dev.plumb.api.json.Json;
import dev.plumb.api.secret.Redactor;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * One entry of the log. Whatever it holds, it is written as one line, but for a stack trace in the text format.
 *
 * @param context what the entry is about, such as the application and revision
 */
record LogLine(
        Instant time,
        Logs.Level level,
        String logger,
        String message,
        Map<String, String> context,
        @Nullable Throwable failure) {
    String format(Logs.Format format) {
        ObjectNode entry = Json.object()
                .put("time", time.truncatedTo(ChronoUnit.MILLIS).toString())
                .put("level", level.name().toLowerCase(Locale.ROOT))
                .put("logger", logger.substring(logger.lastIndexOf('.') + 1))
                .put("msg", Redactor.scrubText(message, List.of()));
        if (format == Logs.Format.TEXT) {
            return text(entry);
        }
        new TreeMap<>(context).forEach(entry::put);
        return Json.compact(failure == null ? entry : entry.put("error", stackTrace(failure)));
    }

    private String text(ObjectNode entry) {
        StringBuilder line = new StringBuilder(String.join(
                " ",
                Json.text(entry, "time"),
                level.name(),
                Json.text(entry, "logger") + ":",
                Json.text(entry, "msg")));
        new TreeMap<>(context)
                .forEach(
                        (key, value) -> line.append(' ').append(key).append('=').append(value));
        String safe = withoutControls(line.toString().replace("\n", "\\n"));
        return failure == null
                ? safe
                : safe
                        + stackTrace(failure)
                                .lines()
                                .map(frame -> "\n    " + withoutControls(frame).strip())
                                .collect(Collectors.joining());
    }

    private static String withoutControls(CharSequence text) {
        StringBuilder safe = new StringBuilder();
        text.chars().forEach(character -> safe.append(Character.isISOControl(character) ? ' ' : (char) character));
        return safe.toString();
    }

    private static String stackTrace(Throwable failure) {
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        return Redactor.scrubText(trace.toString(), List.of());
    }
}
