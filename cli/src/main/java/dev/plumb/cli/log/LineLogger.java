package dev.plumb.cli.log;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;

/** One named logger. */
final class LineLogger extends LegacyAbstractLogger {
    private static final long serialVersionUID = 1;

    private final Logs.Level floor;

    LineLogger(String name) {
        this.name = name;
        // A library's debugging output may hold requests, and the credentials in them.
        floor = name.startsWith("dev.plumb") ? Logs.Level.DEBUG : Logs.Level.WARN;
    }

    private boolean says(Logs.Level level) {
        return level.compareTo(floor) >= 0 && level.compareTo(Logs.level()) >= 0;
    }

    @Override
    public boolean isTraceEnabled() {
        return false;
    }

    @Override
    public boolean isDebugEnabled() {
        return says(Logs.Level.DEBUG);
    }

    @Override
    public boolean isInfoEnabled() {
        return says(Logs.Level.INFO);
    }

    @Override
    public boolean isWarnEnabled() {
        return says(Logs.Level.WARN);
    }

    @Override
    public boolean isErrorEnabled() {
        return says(Logs.Level.ERROR);
    }

    @Override
    protected @Nullable String getFullyQualifiedCallerName() {
        return null;
    }

    @Override
    protected void handleNormalizedLoggingCall(
            Level level,
            @Nullable Marker marker,
            String pattern,
            Object @Nullable [] arguments,
            @Nullable Throwable failure) {
        String message = String.valueOf(MessageFormatter.basicArrayFormat(pattern, arguments));
        Map<String, String> context = requireNonNullElse(MDC.getCopyOfContextMap(), Map.of());
        System.err.println(new LogLine(Instant.now(), Logs.Level.valueOf(level.name()), name, message, context, failure)
                .format(Logs.format()));
    }
}
